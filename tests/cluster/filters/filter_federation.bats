#!/usr/bin/env bats
# In a federation, a sibling cluster does not treat the changes of the origin's filter as requests.

load ../support/cluster
load ../support/mixed_cluster

# The sibling's nodes have 1000M for each CPU, and its one partition has the name of the origin's.
start_sibling() {
	local directory=$CLUSTER/sibling
	mkdir -p "$directory/state"
	cp "$CLUSTER/cgroup.conf" "$directory"
	sed -E -e '/^(NodeName|NodeSet|PartitionName|GresTypes)=/d' -e 's/^ClusterName=.*/ClusterName=sibling/' \
		-e "/^(StateSaveLocation|SlurmctldPidFile)=/s|$CLUSTER|$directory|" "$SLURM_CONF" >"$directory/slurm.conf"
	printf '%s\n' SlurmctldPort=6827 'NodeName=s1 CPUs=8 RealMemory=8000 State=CLOUD' \
		'PartitionName=main Nodes=s1 Default=YES' >>"$directory/slurm.conf"
	launch_daemon "$CLUSTER" spare env SLURM_CONF="$directory/slurm.conf" slurmctld -D
	SLURM_CONF=$directory/slurm.conf wait_until controller_responds
}

is_federated() {
	scontrol show federation | grep -q 'Sibling: .*PersistConnSend/Recv:Yes/Yes'
}

list_sibling_jobs() {
	SLURM_CONF=$CLUSTER/sibling/slurm.conf squeue --local --noheader --states=RUNNING,CONFIGURING --sort=i --format=%P=%m | xargs
}

@test "a job that was held runs on the sibling with the sibling's default, and without the origin's route" {
	run_sacctmgr add cluster sibling
	configure_mixed_cluster
	# A sibling on 26.11 charges forwarded jobs to root's account, also with Slurm's own plugins alone.
	! slurm_is_at_least 26.11 || set_config FederationParameters=fed_enable AccountingStorageEnforce=
	sed -i '/^PartitionName=/s/$/ State=DOWN/; /^PartitionName=big/s/ State=DOWN/ AllowAccounts=lab/' "$SLURM_CONF"
	sed -i '/^NodeName=n/s/RealMemory=16000/RealMemory=128000/' "$SLURM_CONF"
	reset_with_rules 'Partition=main RouteAbove=2G RouteTo=big'
	start_sibling
	run_sacctmgr add federation both clusters=fairway,sibling
	wait_until is_federated
	assert_job_accepted --hold
	assert_equal "$(get_job_field "$JOB" %m)" 16000M
	run_as alice scontrol release "$JOB"
	wait_until assert_output_equals main=1000M list_sibling_jobs
	assert_job_notice 'partition big' --hold -p main --mem=3G
	scontrol update PartitionName=big State=DOWN
	run_as alice scontrol release "$JOB"
	wait_until assert_output_equals 'main=1000M main=3G' list_sibling_jobs
}
