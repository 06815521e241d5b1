# shellcheck shell=bash
#
# Generates a cluster from a seed: accounts, users, usage, QOS, partitions, settings and a queue. It
# avoids the documented differences from stock, which have their own tests: no two accounts tie, no
# job in several QOS has one of priority 0, and memory and billing do not depend on the partition.
#
# A subshell would reseed RANDOM, so the functions that draw a value return it in REPLY.

# get_random_number MIN MAX
get_random_number() {
	REPLY=$(($1 + (RANDOM * 32768 + RANDOM) % ($2 - $1 + 1)))
}

# has_random_chance PERCENT
has_random_chance() {
	((RANDOM % 100 < $1))
}

pick_random() {
	get_random_number 1 $#
	REPLY=${!REPLY}
}

get_random_shares() {
	get_random_number 1 40
	if has_random_chance 15; then REPLY=parent; fi
}

add_random_qos() {
	local qos
	for qos in q1 q2 q3; do
		get_random_number 1 500
		run_sacctmgr add qos $qos priority="$REPLY"
	done
	run_sacctmgr modify account root set qos=normal,q1,q2,q3
}

# Sets USERS.
add_random_tree() {
	local accounts=(root) usage=() number parent shares
	for number in {1..10}; do
		pick_random "${accounts[@]}" && parent=$REPLY
		get_random_shares && shares=$REPLY
		((number != 7)) || shares=0
		run_sacctmgr add account "acct$number" parent="$parent" fairshare="$shares"
		accounts+=("acct$number")
	done
	USERS=(u{1..30})
	for number in {1..30}; do
		# The first ten ensure that each account has usage of its own.
		pick_random "${accounts[@]}" && parent=$REPLY
		((number > 10)) || parent=acct$number
		get_random_shares && shares=$REPLY
		if has_random_chance 10; then shares=0; fi
		get_random_number 0 100
		run_sacctmgr add user "u$number" account="$parent" fairshare="$shares" priority="$REPLY"
		get_random_number 1 90000000
		if ((number <= 10)) || has_random_chance 70; then usage+=("u$number=$REPLY"); fi
	done
	seed_usage "${usage[@]}"
}

add_random_partitions() {
	local number factor
	close_partition
	for number in 1 2 3; do
		get_random_number 0 20 && factor=$REPLY
		get_random_number 1 3
		add_partition "p$number" "Nodes=n[1-$((number + 1))]" State=DOWN MaxTime=600 \
			PriorityJobFactor="$factor" PriorityTier="$REPLY"
	done
}

# set_random_config ALGORITHM
set_random_config() {
	local flags=$1 name tres=
	for name in ACCRUE_ALWAYS CALCULATE_RUNNING MAX_TRES SMALL_RELATIVE_TO_TIME NO_NORMAL_{ASSOC,PART,QOS,TRES}; do
		if has_random_chance 30; then flags+=,$name; fi
	done
	for name in Assoc JobSize Partition QOS; do
		get_random_number 0 20000
		if has_random_chance 85; then set_config "PriorityWeight$name=$REPLY"; fi
	done
	for name in cpu mem node license/lic; do
		get_random_number 1 3000
		if has_random_chance 60; then tres+=,$name=$REPLY; fi
	done
	set_config "PriorityFlags=$flags" "PriorityWeightTRES=${tres#,}" PriorityMaxAge=2-0 \
		Licenses=lic:50 AccountingStorageTRES=license/lic
	get_random_number 0 3000 && set_config "PriorityWeightAge=$REPLY"
	get_random_number 1000 1000000 && set_config "PriorityWeightFairshare=$REPLY"
	pick_random 1 1 2 5 && set_config "FairShareDampeningFactor=$REPLY"
	pick_random YES NO && set_config "PriorityFavorSmall=$REPLY"
}

submit_random_job() {
	local user options=()
	pick_random "${USERS[@]}" && user=$REPLY
	pick_random main p1 p2 p3 p1,p2 p3,p1,p2 && options+=(-p "$REPLY")
	pick_random normal q1 q2 q3 "$1" && options+=(-q "$REPLY" --comment="$REPLY")
	get_random_number 1 2 && options+=(-N "$REPLY")
	get_random_number 2 8 && options+=(-n "$REPLY")
	get_random_number 1 600 && options+=(-t "$REPLY")
	get_random_number 100 2000
	pick_random "--mem=$REPLY" "--mem-per-cpu=$REPLY" --job-name=default && options+=("$REPLY")
	get_random_number 1 5000
	pick_random "--nice=$REPLY" "--licenses=lic:$((REPLY % 50 + 1))" --array=1-3 --hold --begin=now+1hour \
		--job-name=plain{,,} && options+=("$REPLY")
	submit_job "$user" "${options[@]}" >/dev/null
}

submit_random_queue() {
	local qos_list=q1
	if slurm_is_at_least 24.11; then qos_list=q3,q1,q2; fi
	for _ in {1..40}; do submit_random_job $qos_list; done
	scontrol update job "$(submit_job u1)" Priority=4242
	scontrol update job "$(submit_job u2)" SiteFactor=31
}
