/*
 * populate pending|running|single COUNT ACCOUNTS USERS: fills a cluster of
 * tests/bench/large_cluster.bash.
 *
 *   pending  arrays of a hundred, split into single jobs; a tenth name two partitions
 *   running  allocations with no processes
 *   single   plain submissions; prints the microseconds that each took on average
 */
#include "plugins/compat/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/util/clock.h"

static constexpr long FIRST_UID = 2010; /* of u1 in contrib/lib/sandbox */
static constexpr int TASK_COUNT = 100;

static long account_count;
static long user_count;

static void exit_unless(bool has_succeeded, const char *operation)
{
	if (has_succeeded)
		return;
	slurm_perror((char *)operation);
	exit(1);
}

static job_desc_msg_t describe_job_record(long job_index)
{
	static char *environment[] = { "BENCH=1", nullptr };
	static char *const qos[] = { "normal", "high", "low" };
	static char account[32];
	job_desc_msg_t job;

	slurm_init_job_desc_msg(&job);
	(void)snprintf(account, sizeof(account), "acct%ld", 1 + (job_index * 7919 % account_count));
	job.account = account;
	job.OWNER_UID = job.OWNER_GID = (uint32_t)(FIRST_UID + (job_index / 3 % user_count));
	job.name = "bench";
	job.qos = qos[job_index % 3];
	job.partition = job_index % 10 ? "main" : "main,other";
	job.num_tasks = job.min_cpus = (uint32_t)(1 + (job_index % 61));
	job.time_limit = (uint32_t)(600 + (job_index % 600));
	job.work_dir = "/tmp";
	job.environment = environment;
	job.env_size = 1;
	return job;
}

static uint32_t submit_job(long job_index, char *tasks)
{
	job_desc_msg_t job = describe_job_record(job_index);
	submit_response_msg_t *response;

	job.script = "#!/bin/sh\n";
	job.array_inx = tasks;
	exit_unless(!slurm_submit_batch_job(&job, &response), "submit");
	return response->MESSAGE_JOB_ID;
}

/* An update that leaves out one task gives each of the others a record of its own. */
static void add_pending_jobs(long job_index)
{
	job_array_resp_msg_t *response = nullptr;
	job_desc_msg_t update;
	char tasks[64];

	(void)snprintf(tasks, sizeof(tasks), "%u_[1-%d]", submit_job(job_index, "0-99"),
		       TASK_COUNT - 1);
	slurm_init_job_desc_msg(&update);
	update.job_id_str = tasks;
	update.comment = "split";
	exit_unless(!slurm_update_job2(&update, &response), "update");
}

static void add_running_job(long job_index)
{
	job_desc_msg_t job = describe_job_record(job_index);
	resource_allocation_response_msg_t *response;

	job.partition = "open";
	job.num_tasks = job.min_cpus = 1;
	exit_unless(!setresgid(job.OWNER_GID, job.OWNER_GID, 0) &&
			    !setresuid(job.OWNER_UID, job.OWNER_UID, 0),
		    "setuid");
	exit_unless(!slurm_allocate_resources(&job, &response) && response->node_list, "allocate");
	exit_unless(!setresuid(0, 0, 0), "setuid");
}

int main(int argc, char **argv)
{
	int64_t start_nanoseconds;
	long count;

	if (argc != 5)
		return 2;
	count = strtol(argv[2], nullptr, 10);
	account_count = strtol(argv[3], nullptr, 10);
	user_count = strtol(argv[4], nullptr, 10);
	slurm_init(nullptr);
	start_nanoseconds = fw_read_clock_nanoseconds(CLOCK_MONOTONIC);
	for (long job_index = 0; job_index < (*argv[1] == 'p' ? count / TASK_COUNT : count);
	     job_index++) {
		if (*argv[1] == 'p')
			add_pending_jobs(job_index);
		else if (*argv[1] == 'r')
			add_running_job(job_index);
		else
			(void)submit_job(job_index, nullptr);
	}
	if (*argv[1] == 's')
		printf("%ld\n", (fw_read_clock_nanoseconds(CLOCK_MONOTONIC) - start_nanoseconds) /
					1000 / count);
	return 0;
}
