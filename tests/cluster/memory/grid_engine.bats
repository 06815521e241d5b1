#!/usr/bin/env bats
# Grid Engine's options in sbatch and fairway qsub, and fairway memory.
# shellcheck disable=SC2016 # the jobs expand their variables

load ../support/shared_cluster
load ../support/memory

LIMITS=mem_free=4G,s_vmem=4G,h_vmem=6G

start_shared_cluster() {
	start_memory_cluster
}

# assert_translation OPTIONS "CPUS MEGABYTES PARTITION" COMMAND...: the only notice names OPTIONS,
# and the job starts with that allocation.
assert_translation() {
	submit_script "${@:3}"
	assert_stderr_matches "became $1." && assert_equal "$(wc -l <<<"$STDERR")" 1 && assert_allocation "$2"
}

@test "sbatch and qsub translate a script's memory and slots identically" {
	for submit in sbatch "fairway qsub"; do
		read -ra submit <<<"$submit"
		write_script job "#$ -l $LIMITS" 'sleep 600'
		assert_translation '--mem=6G --mem-soft=4G' "1 6144 main" "${submit[@]}" job
		write_script job '#$ -pe openmpi 4' '#$ -l s_vmem=4G' 'sleep 600'
		assert_translation '--ntasks=4 --mem-per-cpu=4506M --mem-soft-per-task=4G' "4 18024 main" "${submit[@]}" job
		write_script job '#$ -pe smp 4 -l h_vmem=2g,s_vmem=1.5G,h_rt=1:30:00' 'sleep 600'
		assert_translation '--nodes=1 --ntasks=1 --cpus-per-task=4 --mem=7630M --mem-soft=6G --time=01:30:00' "4 7630 main" \
			"${submit[@]}" job
	done
}

@test "qsub rejects what it cannot translate or run" {
	write_script job '#$ -pe threaded 8 -l s_vmem=40G'
	assert_script_rejected 'Use --mem=16000M or less' fairway qsub job
	write_script job '#$ -pe omp 12'
	assert_script_rejected 'CPU' fairway qsub job
	write_script job '#$ -pe fancy 2'
	assert_script_rejected '-pe fancy is unknown; the parallel environments are openmpi,mpi,orte for MPI' fairway qsub job
	write_script job '#$ -l h_vmem=4'
	assert_script_rejected 'h_vmem is "4"; it must be at least 1M: a number alone is in bytes' fairway qsub job
}

# assert_sbatch_runs PATTERN "CPUS MEGABYTES PARTITION" TIME-LIMIT LINE...
assert_sbatch_runs() {
	write_script job "${@:4}" 'sleep 600'
	submit_script sbatch job
	assert_stderr_matches "$1"
	[[ $1 || ! $STDERR ]] || fail "expected no notice: $STDERR"
	wait_until has_started "$JOB"
	assert_equal "$(get_job_field "$JOB" %l)" "$3"
	assert_allocation "$2"
}

@test "under sbatch a directive never stops a job from running, and translation can be disabled" {
	assert_sbatch_runs '' "1 2000 main" 10:00 'cat >inner <<END' '#$ -l h_vmem=100M,h_rt=0:1:0' END
	assert_sbatch_runs 'became --mem=1G.' "1 1024 main" 10:00 '#$ -l h_vmem=lots' '' '# text' '#$ -l h_vmem=1G'
	[[ $STDERR != *lots* ]]
	assert_sbatch_runs 'Left out: h_vmem is "4"' "1 2000 main" 20:00 '#$ -l h_vmem=1G' '#$ -l h_vmem=4,h_rt=0:20:0'
	assert_sbatch_runs '-pe make 4 is left out, with the memory for its slots' "1 2000 main" 10:00 '#$ -pe make 4 -l h_vmem=100M'
	assert_sbatch_runs '-pe smp $N is left out' "1 2000 main" 10:00 '#$ -pe smp $N'
	assert_sbatch_runs 'left out: -pe needs a name' "1 1024 main" 10:00 '#$ -pe smp' '#$ -l h_vmem=1G'
	assert_sbatch_runs 'Left out*--cpus-per-task=12' "1 2000 main" 20:00 '#$ -pe omp 12 -l h_rt=0:20:0'
	assert_sbatch_runs 'Left out*--mem=40G*the largest has 16000M' "1 2000 main" 10:00 '#$ -l h_vmem=40G'
	assert_sbatch_runs 'became --mem=1G. Left out*--time=41-16:00:00' "1 1024 main" 10:00 '#$ -l h_vmem=1G,h_rt=1000:0:0'
	assert_sbatch_runs 'This job runs once' "1 2000 main" 10:00 '#$ -t 1-10'
	load_fairway_conf 'GridEngine=DEFAULT Sbatch=no'
	assert_sbatch_runs '' "1 2000 main" 10:00 '#$ -l h_vmem=1G'
}

@test "sbatch's own options and directives take precedence, and ignored options are named" {
	set_config DefMemPerCPU=2000
	load_fairway_conf ''
	write_script job "#$ -l $LIMITS" 'sleep 600'
	assert_translation '--mem=6G --mem-soft=4G' "1 6144 main" sbatch job
	assert_translation '--mem-soft=4G' "1 8192 main" sbatch --mem=8G job
	assert_translation 'no further options' "1 1024 main" sbatch --mem=1G job
	assert_translation '--mem=6G' "1 6144 main" sbatch --mem-soft=50% job
	write_script job '#$ -pe mpi 4 -l h_vmem=1G' 'sleep 600'
	assert_translation '--mem-per-cpu=512M' "4 2048 main" sbatch -n2 -c2 job
	write_script job '#$ -pe smp 4 -l h_vmem=1G' 'sleep 600'
	assert_translation '--nodes=1 --ntasks=1 --mem=2G' "2 2048 main" sbatch -c2 job
	write_script job '#$ -cwd -N name -m be -l arch=x86,mem_free=1G' 'sleep 600'
	submit_script sbatch job
	assert_stderr_matches 'became --mem=1G. sbatch ignores -cwd, -N; fairway qsub takes them. Not translated: -m, arch.'
	cancel_all_jobs
	for line in '#SBATCH --mem=4G' '#PBS -l mem=4gb'; do
		write_script job "$line" '#$HOME/run' 'echo "#$ -l h_vmem=1G"' 'sleep 600'
		[[ $line == '#PBS'* ]] || echo '#$ -l h_vmem=6G' >>job
		submit_script sbatch job
		assert_equal "$STDERR" ""
		assert_allocation "1 4096 main"
	done
}

@test "NSLOTS is set, and srun starts the tasks" {
	write_script job '#$ -pe orte 3 -l s_vmem=1G' 'srun sh -c "echo \$NSLOTS \$SLURM_MEM_PER_CPU" | xargs'
	submit_script sbatch --output=mpi.out job
	assert_file_content mpi.out "3 1127 3 1127 3 1127"
	write_script job '#$ -pe shm 3' 'echo $NSLOTS $SLURM_CPUS_PER_TASK $SLURM_NTASKS'
	submit_script sbatch --output=threads.out job
	assert_file_content threads.out "3 3 1"
}

@test "qsub's command line, also through a link and without the SPANK plugin" {
	rm "$CLUSTER/plugstack.conf"
	ln -s "$FAIRWAY_BUILD/fairway" qsub
	write_script job '#$ -l h_vmem=1G' 'sleep 600'
	assert_translation '--mem=6G --mem-soft=4G' "1 6144 main" ./qsub -cwd -l $LIMITS job
	assert_translation '--mem=4G' "1 4096 main" ./qsub -l mem_free=4G job
	assert_translation '--mem=6G --mem-soft=4G' "1 6144 main" ./qsub -l h_vmem=6G -l s_vmem=4G job
	assert_translation '--ntasks=4 --mem-per-cpu=4506M --mem-soft-per-task=4G' "4 18024 main" ./qsub -pe openmpi 4 -l s_vmem=4G job
	for name in shm threaded; do
		assert_translation '--nodes=1 --ntasks=1 --cpus-per-task=4 --mem=8G' "4 8192 main" ./qsub -pe $name 4 -l h_vmem=2G job
	done
	assert_translation '--mem=1G' "1 1024 big" ./qsub -q big job
	assert_script_rejected 'cannot translate -hold_jid' ./qsub -hold_jid 5 job
	assert_script_rejected 'cannot translate arch' ./qsub -l arch=x86 job
	assert_script_rejected 'cannot translate the host in -q main@n1' ./qsub -q main@n1 job
	assert_script_rejected '-pe needs a name and a number' ./qsub -pe smp
	assert_script_rejected 'cannot read nothing: No such file' ./qsub nothing
	write_script job '#$ -M me@example.org'
	assert_script_rejected "in the script's #$ lines, cannot translate -M" ./qsub job
	assert_equal "$EXIT_STATUS" 3
	[[ $(./qsub -help) == "Usage: fairway qsub"* ]]
}

@test "qsub's names, files, directories, arrays and variables are Grid Engine's" {
	write_script job 'echo "$JOB_NAME $JOB_ID $SGE_TASK_ID $NSLOTS $PWD|$A|$B|$C|$*"' 'echo oops >&2'
	export A=a C=c
	submit_script fairway qsub -cwd -v 'A,B="x, y"' job one 'two words'
	assert_file_content "job.o$JOB" "job $JOB undefined 1 $PWD|a|x, y||one two words"
	assert_file_content "job.e$JOB" oops
	mkdir -m 777 logs
	submit_script fairway qsub -cwd -V -N 'my job' -t 2-6:4 -o logs -j y job
	assert_file_content "logs/my job.o$JOB.6" "my job $JOB 6 1 $PWD|a||c|"$'\n'oops
	submit_script fairway qsub -o "$PWD/"'100%.$JOB_ID' -e "$PWD/errors" -l h_rt=90 <job
	assert_file_content "100%.$JOB" "STDIN $JOB undefined 1 /tmp||||"
	assert_file_content errors oops
	assert_equal "$(squeue --noheader --states=all --jobs="$JOB" --format=%l)" 2:00
}

@test "directives are parsed in any case, spacing and line ending" {
	write_script job '  #$   -L  H_VMEM = 1 G , S_Vmem=500M  # memory' $'#$\t-PE  SMP  2-4 ' 'sleep 600'
	options='--nodes=1 --ntasks=1 --cpus-per-task=2 --mem=2G --mem-soft=1000M'
	assert_translation "$options" "2 2048 main" sbatch job
	sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' job
	assert_translation "$options" "2 2048 main" fairway qsub job
	printf '#$ -S /bin/bash -cwd\recho ${BASH_VERSION:+bash}\r' >bare
	submit_script fairway qsub bare
	assert_file_content "bare.o$JOB" bash
}

@test "fairway.conf sets the headroom and adds parallel environments" {
	load_fairway_conf 'GridEngine=DEFAULT Headroom=25% MPI=impi,mvapich Threaded=Local'
	for submit in sbatch "fairway qsub"; do
		read -ra submit <<<"$submit"
		write_script job '#$ -pe impi 2 -l s_vmem=4G' 'sleep 600'
		assert_translation '--ntasks=2 --mem-per-cpu=5G --mem-soft-per-task=4G' "2 10240 main" "${submit[@]}" job
		write_script job '#$ -pe local 2' 'sleep 600'
		assert_translation '--nodes=1 --ntasks=1 --cpus-per-task=2' "2 4000 main" "${submit[@]}" job
	done
}

@test "on a configless host, fairway.conf is also found in Slurm's default directory" {
	default_conf=$(grep -aoh -m 1 '/[-_./[:alnum:]]*etc[/a-z]*/slurm\.conf' \
		"$(find_stock_plugin_directory)/libslurmfull.so" | head -n 1)
	mount --mkdir -t tmpfs -o mode=755 tmpfs "${default_conf%/*}"
	echo 'GridEngine=DEFAULT Threaded=local' >"${default_conf%/*}/fairway.conf"
	write_script job '#$ -pe local 2' 'sleep 600'
	# The files of another cluster have no such fallback.
	submit_script fairway qsub job
	assert_stderr_matches '-pe local is unknown'
	((EXIT_STATUS))

	install -D -t /run/slurm/conf "$SLURM_CONF"
	assert_translation '--nodes=1 --ntasks=1 --cpus-per-task=2' "2 4000 main" env -u SLURM_CONF fairway qsub job
	rm -r /run/slurm
	umount "${default_conf%/*}"
}

@test "fairway memory shows total, free and unallocated memory" {
	start_job alice -w n2 --mem=6000
	assert_equal "$(run_as alice fairway memory -p short,big | awk '{ print $1, $2, $4, $5 }')" \
		"$(printf '%s\n' 'NODE TOTAL UNALLOCATED STATE' 'big1 64000M 64000M idle' 'n1 16000M 16000M idle' 'n2 16000M 10000M mixed')"
	assert_equal "$(fairway memory --json | jq -c '[(.nodes | length), (.nodes[] | select(.name == "n2") | .total_mb, .unallocated_mb, .free_mb)]')" \
		"[6,16000,10000,$(sinfo --noheader --nodes=n2 --format=%e)]"
	run -3 fairway memory -p nowhere
	assert_equal "$output" 'fairway: there is no partition "nowhere"; see sinfo'
	set_config PrivateData=nodes && load_fairway_conf ''
	run -4 run_as alice fairway memory
	[[ $output == *"cannot get the nodes from Slurm"* ]]
}
