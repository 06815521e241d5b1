# shellcheck shell=bash
#
# A cluster with many kinds of node and partition, and both filters. Its nodes are cloud nodes with no
# slurmd, so Slurm allocates them and no job has a process.
#
#   main (default)  n[1-4]  8 CPUs, 16000M      big    b[1-2]  32 CPUs, 128000M
#   ht              h1      8 cores, 16 CPUs, 32000M, on 2 sockets
#   gpu             g1      16 CPUs, 64000M, 4 GPUs      accel  a1  20 CPUs, 100000M, 1 + 2 GPUs
#
# alice is in the account lab. bob's only association is account pa in partition main.

# shellcheck source=tests/cluster/support/memory.bash
source "$BATS_TEST_DIRNAME/../support/memory.bash"

# add_cloud_nodes NAMES OPTION...
add_cloud_nodes() {
	echo "NodeName=$* State=CLOUD" >>"$SLURM_CONF"
}

# configure_mixed_cluster SETTING...
configure_mixed_cluster() {
	# Slurm retries a name that does not resolve, and blocks other requests meanwhile.
	echo '127.0.0.1 b1 b2 h1 g1 a1 d1 s1 x1 huge1' >>/etc/hosts
	run_sacctmgr add qos high
	run_sacctmgr add account lab,pa
	run_sacctmgr add user alice account=lab
	run_sacctmgr add user bob account=pa partition=main maxwall=20 qos=high defaultqos=high
	set_filter_config JobSubmitPlugins=memory_fairway,reservation_fairway \
		ResumeProgram=/bin/true SuspendProgram=/bin/true \
		SuspendTime=3600 ResumeTimeout=3600 SlurmdTimeout=0 MaxNodeCount=32 TreeWidth=65533 \
		SlurmctldParameters=cloud_reg_addrs "$@"
	add_cloud_nodes 'n[1-4]' CPUs=8 RealMemory=16000
	add_cloud_nodes 'b[1-2]' CPUs=32 RealMemory=128000 Features=large
	add_cloud_nodes h1 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=32000
	add_cloud_nodes g1 CPUs=16 RealMemory=64000 Gres=gpu:4
	add_cloud_nodes a1 CPUs=20 RealMemory=100000 Gres=gpu:x:1,gpu:y:2
	echo 'NodeSet=large Feature=large' >>"$SLURM_CONF"
	add_partition main 'Nodes=n[1-4]' Default=YES
	add_partition big Nodes=large
	add_partition ht Nodes=h1
	add_partition gpu Nodes=g1
	add_partition accel Nodes=a1
	printf '%s\n' 'NodeName=g1 Name=gpu File=/dev/tty[0-3]' 'NodeName=a1 Name=gpu Type=x File=/dev/tty0' \
		'NodeName=a1 Name=gpu Type=y File=/dev/tty[1-2]' >"$CLUSTER/gres.conf"
	use_spank_plugin
}

# start_mixed_cluster SETTING...
start_mixed_cluster() {
	configure_mixed_cluster "$@"
	start_controller
}

# Restarts slurmctld without its state, since it allocates no GPU of a cloud node that was resuming
# at a restart.
reset_controller() {
	stop_daemon slurmctld KILL
	start_without_state start_controller
}

# reset_with_rules LINE...: writes fairway.conf and resets the controller.
reset_with_rules() {
	write_fairway_conf "$@"
	reset_controller
}

# assert_last_event PATTERN: matches the filters' last key=value line, as assert_stderr_matches does.
assert_last_event() {
	STDERR=$(grep ' result=' "$CLUSTER/slurmctld.log" | tail -n 1) assert_stderr_matches "$1"
}
