#!/usr/bin/env bats
# Explicit binding requests give the masks of task/affinity.

load support/node

print_random_choice() {
	local choices=("$@")
	printf '%s ' "${choices[RANDOM % $#]}"
}

# generate_requests COUNT: prints lines of options, each of which requests some binding.
generate_requests() {
	local line
	RANDOM=${FAIRWAY_SEED:-1}
	for ((line = 0; line < $1; line++)); do
		print_random_choice -n1 -n2 -n3 -n4 -n5 '-n2 -c2' '-n3 -c2' '-n4 -c2' '-n2 -c3' '-n2 -c4' '-n1 -c5' -n8
		print_random_choice '' --exclusive -pwhole
		case $((line % 6)) in
		0) print_random_choice --cpu-bind={threads,cores,sockets,ldoms} ;;
		1)
			print_random_choice --cpu-bind={threads,cores,sockets,ldoms}
			print_random_choice -mblock:{block,cyclic,fcyclic} -mcyclic:block -mplane=2
			;;
		2)
			print_random_choice --hint={nomultithread,multithread,compute_bound,memory_bound} \
				--threads-per-core={1,2} --ntasks-per-core={1,2} --ntasks-per-socket=4
			print_random_choice '' '' -mblock:{block,fcyclic}
			;;
		3) print_random_choice -mblock:{block,cyclic,fcyclic} -m'*:block' -mplane=3 ;;
		4)
			print_random_choice --cpu-bind={none,rank_ldom,map_ldom:3\,1,map_ldom:2*2\,5,mask_ldom:0x3\,0xC} \
				--cpu-bind={map_cpu:0\,8,map_cpu:8*2\,0,mask_cpu:0x101,mask_cpu:1*2\,0\,100} \
				--cpu-bind=mask_cpu:0xF0\,0x0F0F
			print_random_choice '' -pwhole{,,}
			;;
		5)
			print_random_choice --mem-bind={local,prefer\,local,rank,map_mem:1\,0*2,mask_mem:0x3\,0xC,prefer\,map_mem:2}
			print_random_choice '' --cpu-bind={cores,ldoms}
			;;
		esac
		echo
	done
}

# compare_with_stock [SETTING...] <OPTIONS: runs each line under Slurm's own task plugins and then
# under Fairway's. Sets started_count to the number of steps that were not refused.
compare_with_stock() {
	cat >"$MACHINE/share/options"
	run_on_node use_cluster "$STOCK_PLUGINS" "$@"
	run_on_node run_step_per_line /mnt/options >"$BATS_TEST_TMPDIR/stock"
	run_on_node use_cluster "$@"
	run_on_node run_step_per_line /mnt/options >"$BATS_TEST_TMPDIR/ours"
	diff --unified=9 "$BATS_TEST_TMPDIR"/{stock,ours}
	started_count=$(grep -c '^0 ' "$BATS_TEST_TMPDIR/ours")
}

@test "masks equal task/affinity's for one request of each kind" {
	compare_with_stock <<-END
		-n3 -c2 --cpu-bind=cores
		-n4 --exclusive --cpu-bind=ldoms -mblock:block
		-n2 -c3 --hint=nomultithread
		-n4 -c4 --cpu-bind=rank --mem-bind=local
		-n4 -c4 --cpu-bind=map_ldom:3,1 --mem-bind=prefer,map_mem:2
		-n2 --cpu-bind=none
		-n1 --cpu-bind=mask_cpu:1*2,0,100
		-n5 --overcommit --cpu-bind=threads
	END
	assert_equal "$started_count" 8
}

@test "a mask outside the step is refused with the cause" {
	run_on_node use_cluster
	run ! run_on_node run_step -n2 --cpu-bind=mask_cpu:0x1,0x30 true
	assert_matches "$output" 'mask_cpu names CPUs 4-5, but the step has 0,8. Name only those'
	run ! run_on_node run_step -n2 --cpu-bind=map_ldom:1 true
	assert_matches "$output" 'Entire node must be allocated for map_ldom, but the step has CPUs 0,8'
}

# bats test_tags=long
@test "a mask that a nested srun inherits is named as the cause, and the advice works" {
	run_on_node use_cluster
	run ! run_on_node run_step -n1 -c8 --cpu-bind=cores srun --overlap -c2 --exact true
	assert_matches "$output" 'An srun inside another inherits'
	run -0 run_on_node run_step -n1 -c8 --cpu-bind=cores srun --overlap -c2 --exact --cpu-bind=quiet print_binding cpus
	assert_equal "$output" "0 0,8"
}

# bats test_tags=long
@test "a NUMA node that the machine lacks, or a malformed list, fails only its task or step" {
	run_on_node use_cluster
	run ! run_on_node run_step -n2 --mem-bind=map_mem:0,7 print_binding policy
	assert_matches "$output" '0 bind:0.*Task 1 would get NUMA node 7, but the nodes here are 0-3'
	run ! run_on_node run_step --exclusive --cpu-bind=map_cpu:99999999999 true
	assert_matches "$output" '"99999999999" is not a number below 65536'
}

# bats test_tags=long
@test "verbose lines begin as task/affinity's do" {
	options=(-n2 "--cpu-bind=verbose,cores" "--mem-bind=verbose,local" true)
	run_on_node use_cluster
	actual=$(run_on_node run_step "${options[@]}" | sed 's/\[[0-9]*\]//; s/;.*//')
	run_on_node use_cluster "$STOCK_PLUGINS"
	expected=$(run_on_node run_step "${options[@]}" | sed 's/\[[0-9]*\]//')
	assert_equal "$actual" "$expected"
	assert_count "$expected" '^(cpu|mem)-bind' 4
}

# bats test_tags=long
@test "masks equal task/affinity's under Autobind and CR_CORE_DEFAULT_DIST_BLOCK" {
	compare_with_stock TaskPluginParam=Autobind=cores SelectTypeParameters=CR_Core_Memory,CR_CORE_DEFAULT_DIST_BLOCK \
		<<<$'-n3 -pwhole\n-n4 -c2'
	assert_equal "$started_count" 2
}

# bats test_tags=long
@test "masks equal task/affinity's under the CpuBind of a partition and of a node" {
	compare_with_stock TaskPluginParam=Threads partition:CpuBind=socket <<<$'-n3 -pwhole\n-n3 --cpu-bind=cores'
	compare_with_stock node:CpuBind=ldom node:CoreSpecCount=1 <<<$'-n3 -pwhole\n-n2 --cpu-bind=threads'
	assert_equal "$started_count" 2
}

# bats test_tags=long
@test "masks equal task/affinity's where a CPU is a core, and where a job has specialized cores or threads" {
	compare_with_stock node:CPUs=8 <<<$'-n3 --cpu-bind=threads\n-n2 -c2 -mblock:block'
	compare_with_stock AllowSpecResourcesUsage=yes \
		<<<$'-n3 --core-spec=2 --cpu-bind=cores\n-n7 -c2 --thread-spec=2 --cpu-bind=threads'
	assert_equal "$started_count" 2
}

# bats test_tags=long
@test "masks, memory policies and SLURM_CPU_BIND equal task/affinity's over generated requests" {
	compare_with_stock < <(generate_requests 130 | awk '!seen[$0]++' | sed -n 1,112p)
	echo "# $started_count ran, and both refused the other $((112 - started_count))" >&3
	assert_that "$started_count >= 100"
}
