#!/usr/bin/env bats
# Stock and Fairway on the same saved state must show the same in sprio, squeue and sshare.
# FAIRWAY_SEEDS="4 5 6" generates other clusters.
# bats file_tags=smoke

load ../support/cluster
load ../support/random_cluster

# Slurm's scheduler overwrites the one priority that squeue has for a job with several rows, so for
# those only sprio's rows are compared.
print_priorities() {
	sshare --all --long --parsable2
	sprio --format='%i|%r|%u|%Y|%S|%A|%B|%F|%J|%P|%Q|%N|%T' | tr -d ' ' | tr '=,' '||' | sort
	squeue --noheader --array --format='%i|%P|%Q' --jobs="$(list_single_row_jobs)" | sort
}

list_single_row_jobs() {
	squeue --noheader --format='%F %P %k' | grep -v , | cut -d' ' -f1 | sort -u | paste -sd,
}

# Whole numbers may differ by 1, since the age keeps growing, and fractions in their last digit.
assert_same_output() {
	awk -F'|' 'NR == FNR { stock[FNR] = $0; line_count = FNR; next }
		{ same = split(stock[FNR], other, "|") == NF
		  for (i = 1; same && i <= NF; i++) {
			tolerance = $i ~ /^-?[0-9]+$/ ? 1 : $i ~ /^[0-9]+\.[0-9]+$/ ? 1.5e-6 + $i * 1e-12 : 0
			same = $i "" == other[i] "" || (tolerance && other[i] ~ /^-?[0-9]/ && ($i - other[i]) ^ 2 <= tolerance ^ 2)
		  }
		  if (!same) { print "stock:   " stock[FNR] "\nfairway: " $0; has_mismatch = 1 } }
		END { exit has_mismatch || FNR != line_count || line_count < 90 }' "$1" "$2"
}

# Saves the state of a cluster with random associations, usage, QOS, partitions and jobs.
build_random_cluster() {
	add_random_qos
	add_random_tree
	add_random_partitions
	set_random_config FAIR_TREE
	use_site_factor_probe backdate
	start_stock_controller
	submit_random_queue
	wait_for_stock_cycle
	stop_daemon slurmctld
	backup_state
}

# compare_plugins ALGORITHM: draws new weights and flags, and starts each plugin from the saved state.
compare_plugins() {
	set_random_config "$1"

	# Stock's depth-oblivious result is stable only in the cycle after an sshare.
	restore_state
	start_stock_controller
	sshare --all >/dev/null
	wait_for_stock_cycle
	print_priorities >"$CLUSTER/stock"

	restore_state
	use_fairway_priority
	start_controller
	wait_for_cycle
	print_priorities >"$CLUSTER/fairway"
	assert_same_output "$CLUSTER/stock" "$CLUSTER/fairway"
}

@test "random clusters have stock's priorities under each of the three algorithms" {
	local seed algorithm
	for seed in ${FAIRWAY_SEEDS:-1 2 3}; do
		if [[ -f $CLUSTER/slurmctld.id ]]; then
			stop_daemon slurmctld KILL
			stop_daemon slurmdbd KILL
			setup
		fi
		RANDOM=$seed
		build_random_cluster
		for algorithm in FAIR_TREE NO_FAIR_TREE DEPTH_OBLIVIOUS; do
			echo "seed $seed, $algorithm"
			compare_plugins $algorithm
		done
	done
}
