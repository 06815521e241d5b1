#!/usr/bin/env bats
# A site can try the filters without changing a job, and its log shows what they did.

load ../support/cluster
load ../support/mixed_cluster

@test "Action=warn changes no job, and Action=log also sends no message" {
	configure_mixed_cluster
	add_partition capped 'Nodes=n[1-4]'
	local lines=('Partition=main RouteAbove=8G RouteTo=big' 'Partition=capped MaxMemPerNode=6000' 'Reservation=r MaxTime=30')
	reset_with_rules 'Partition=DEFAULT Action=warn' 'Reservation=DEFAULT Action=warn' "${lines[@]}"
	assert_job_notice 'Warning: Jobs with more than 8G on a node run in partition big, so this one would go there.' --mem=12G
	assert_last_event 'result=withheld request=submit user=alice name=wrap rule=RouteAbove requested=12288 limit=8192 unit=MiB/node new_partition=big'
	assert_allocation "1 12288 main"
	assert_job_notice 'Warning: This job would get at most 4 tasks per node' --hold -p capped -N2 -n8 --mem-per-cpu=1000
	[[ $(scontrol show job "$JOB") == *'NtasksPerN:B:S:C=0:'* ]]
	assert_job_allocation "4 8000 capped" -p capped -c4
	assert_last_event 'result=withheld * rule=default_share partition=capped value=1500 unit=MiB/CPU'
	assert_job_notice 'Warning: * the maximum for it' -p capped --mem=7000
	assert_last_event 'result=warned * rule=MaxMemPerNode partition=capped requested=7000 limit=6000 unit=MiB/node'
	assert_allocation "1 7000 capped"
	assert_job_notice 'Warning: * It would use only big' --hold -p capped,big --mem=7000
	assert_equal "$(get_job_field "$JOB" %P | tr , '\n' | sort | xargs)" "big capped"

	reset_with_rules 'Partition=DEFAULT Action=log' 'Reservation=DEFAULT Action=log' "${lines[@]}"
	assert_job_allocation "1 12288 main" --mem=12G
	assert_job_allocation "1 7000 capped" -p capped --mem=7000
	assert_last_event 'result=logged * rule=MaxMemPerNode'
	assert_job_allocation "4 16000 main" -c4
	assert_last_event 'result=withheld * rule=default_share'
	write_script job '#$ -l h_vmem=1G' 'sleep 600'
	submit_script sbatch job
	assert_equal "$STDERR" ""
	assert_allocation "1 16000 main"
	scontrol create Reservation=r Users=alice Nodes=n1 StartTime=now+1days Duration=60
	assert_job_accepted --reservation=r
	assert_last_event 'result=withheld * rule=MaxTime reservation=r value=30 unit=minutes'
	assert_equal "$(get_job_field "$JOB" %l)" UNLIMITED
	assert_job_accepted --reservation=r -t 10 -N2
	assert_last_event 'result=logged * rule=reservation_size partition=main reservation=r requested=2 limit=1 unit=nodes'
}

@test "a rule's Message= is appended, and a user's text stays one field of the log" {
	configure_mixed_cluster
	reset_with_rules 'Partition=main,big Account=lab MaxMemPerNode=4G Message="See the wiki"' 'Reservation=r MaxTime=30 Message="Ask us"'
	assert_logged "job_submit/memory_fairway: read 2 rules from $FAIRWAY_CONF"
	assert_logged "job_submit/reservation_fairway: read 2 rules from $FAIRWAY_CONF"
	assert_job_rejected 'Use --mem=4G or less*. See the wiki' -p big --mem=5G --job-name=$'a "b" user=root\n%n'
	grep -F 'user=alice name="a \"b\" user=root?%n" rule=MaxMemPerNode' "$CLUSTER/slurmctld.log"
	SUBMITTER=bob assert_job_accepted --hold --mem=5G
	assert_job_accepted --hold -p ht --mem=5G
	assert_update_rejected 'See the wiki' "$JOB" Partition=main
	assert_last_event "result=refused request=update user=alice job=$JOB name=wrap rule=MaxMemPerNode"
	scontrol create Reservation=r Users=alice Nodes=n1 StartTime=now Duration=60
	assert_job_rejected '--reservation. Ask us' --reservation=r -t 40
	assert_last_event 'result=refused * rule=MaxTime reservation=r requested=40 limit=30 unit=minutes'
	rm "$FAIRWAY_CONF"
	reset_controller
	assert_logged "job_submit/memory_fairway: there is no $FAIRWAY_CONF, so no site rules apply"
}

@test "a backup that takes over reads fairway.conf again" {
	echo '127.0.0.2 spare' >>/etc/hosts
	echo SlurmctldHost=spare >>"$SLURM_CONF"
	configure_mixed_cluster CommunicationParameters=NoCtldInAddrAny DebugFlags=NO_CONF_HASH SlurmctldTimeout=4 MessageTimeout=20
	reset_with_rules 'Partition=DEFAULT MaxMemPerNode=4G'
	launch_backup_controller
	echo 'Partition=DEFAULT MaxMemPerNode=12G' >"$FAIRWAY_CONF"
	scontrol takeover
	# A client would wait for the primary first.
	sed /^SlurmctldHost=head/d "$SLURM_CONF" >"$CLUSTER/client.conf"
	export SLURM_CONF=$CLUSTER/client.conf
	wait_until submit_job alice --hold --mem=1G
	assert_job_accepted --hold --mem=8G
	assert_job_rejected 'is 12G per node' --mem=13G
	grep -q 'result=refused' "$CLUSTER/spare.log"
}
