#include "plugins/priority/usage/job_usage.h"

#include "common/priority/usage/run_minutes.h"
#include "plugins/compat/usage_fields.h"
#include "plugins/priority/job_snapshot.h"
#include "plugins/priority/prefetch.h"
#include "plugins/priority/usage/usage_records.h"
#include "plugins/util/arrays.h"

/* The value of end_time_exp with which Slurm marks a run whose end has been charged. */
static constexpr time_t END_CHARGED = NO_VAL;

static void get_entry_key(void *item, hash_key *key, uint32_t *length)
{
	const struct usage_entry *entry = item;

	*key = (const char *)&entry->job_id;
	*length = sizeof(entry->job_id);
}

static void free_entry(void *item)
{
	struct usage_entry *entry = item;

	xfree(entry->usage.allocation.tres);
	xfree(entry);
}

void init_usage_table(struct usage_table *table, const struct priority_settings *settings,
		      struct fw_saved_usage saved_usage)
{
	*table = (struct usage_table){ .settings = settings,
				       .entries = xhash_init(get_entry_key, free_entry),
				       .saved_usage = saved_usage };
}

void free_usage_table(struct usage_table *table)
{
	xhash_free_ptr(&table->entries);
	xfree(table->running_jobs);
}

/* The record of a requeued job keeps its last run while the job is completing. */
static bool has_run(const job_record_t *job)
{
	return (!IS_JOB_PENDING(job) || IS_JOB_COMPLETING(job)) && job->tres_alloc_cnt;
}

static struct fw_run read_run(const job_record_t *job)
{
	struct fw_run run = { .start_time = job->start_time,
			      .resize_time = job->resize_time,
			      .suspend_time = job->suspend_time,
			      .pre_suspend_seconds = job->pre_sus_time,
			      .last_active_time = job->time_last_active,
			      .is_suspended = IS_JOB_SUSPENDED(job) };

	/* Slurm moves start_time to the time at which the job's nodes have booted. */
	if (!has_run(job) || (is_job_allocated(job) && IS_JOB_POWER_UP_NODE(job)))
		return (struct fw_run){ .last_active_time = job->time_last_active };
	if (!is_job_allocated(job))
		run.end_time = job->end_time ? MIN(job->end_time, time(nullptr)) : job->start_time;
	return run;
}

static struct usage_entry *find_entry(const struct usage_table *table, const job_record_t *job)
{
	return xhash_get(table->entries, (const char *)&job->job_id, sizeof(job->job_id));
}

static struct usage_entry *find_or_add_entry(struct usage_table *table, job_record_t *job)
{
	struct usage_entry *entry = find_entry(table, job);

	if (!entry) {
		struct fw_job_view view = view_job_usage(job);
		struct fw_run run = read_run(job);

		entry = xmalloc(sizeof(*entry));
		entry->job_id = job->job_id;
		fw_init_job_usage(&entry->usage, &controller_usage_store, &view, &run,
				  fw_get_saved_charge_time(table->saved_usage, &run));
		(void)xhash_add(table->entries, entry);
	}
	entry->last_scan = table->scan_number;
	return entry;
}

static void charge_job(const struct usage_table *table, struct usage_entry *entry,
		       job_record_t *job, time_t until)
{
	struct fw_decay_settings settings = get_decay_settings(table->settings);
	struct fw_job_view view = view_job_usage(job);
	struct fw_run run = read_run(job);
	struct fw_job_charges charges = fw_charge_job(&entry->usage, &controller_usage_store,
						      &settings, &view, &run, until);

	log_job_charge(job, &charges.previous);
	log_job_charge(job, &charges.current);
}

struct usage_entry *update_usage_entry(struct usage_table *table, job_record_t *job, time_t until)
{
	struct usage_entry *entry = find_or_add_entry(table, job);

	charge_job(table, entry, job, until);
	return entry;
}

/* After a crash, the saved jobs can be newer than the saved usage, and have ends that it lacks. */
static bool is_fully_charged(const struct usage_table *table, const job_record_t *job)
{
	bool is_charge_lost = !table->scan_number && job->end_time > table->saved_usage.saved_at;

	return job->end_time_exp == END_CHARGED && !is_job_allocated(job) && !is_charge_lost;
}

static void append_running_job(struct usage_table *table, const job_record_t *job,
			       struct usage_entry *entry)
{
	table->running_jobs = reserve_array_capacity(
		table->running_jobs, (table->running_count + 1) * sizeof(*table->running_jobs));
	table->running_jobs[table->running_count++] =
		(struct running_job){ job, entry, job->assoc_ptr ? job->assoc_ptr->parent_id : 0 };
}

static void scan_job(struct usage_table *table, job_record_t *job, time_t until)
{
	if (is_fully_charged(table, job))
		return;
	struct usage_entry *entry = update_usage_entry(table, job, until);

	entry->has_run_ended = false;
	table->visited_count++;
	if (is_job_allocated(job))
		append_running_job(table, job, entry);
	/* If Slurm reports ends, an earlier mark would keep it from releasing the job's limits. */
	else if (!are_job_ends_reported())
		job->end_time_exp = END_CHARGED;
}

void begin_usage_scan(struct usage_table *table)
{
	table->running_count = 0;
	table->visited_count = 0;
}

void scan_job_slice(struct usage_table *table, job_record_t *const *jobs, size_t count,
		    time_t until)
{
	job_record_t *started_jobs[JOBS_PER_SLICE];
	size_t started_count = 0;

	for (size_t i = 0; i < count; i++)
		if (has_run(jobs[i]))
			started_jobs[started_count++] = jobs[i];
	for (size_t i = 0; i < started_count; i++) {
		prefetch_charge_inputs(&started_jobs[i], started_count - i);
		scan_job(table, started_jobs[i], until);
	}
}

/* If the entry's run has no end_time, a requeue has erased that run from the job's record. */
static void remove_unvisited_entry(void *item, void *context)
{
	struct usage_entry *entry = item;
	struct usage_table *table = context;
	uint32_t job_id = entry->job_id;

	if (entry->last_scan == table->scan_number)
		return;
	job_record_t *job = find_job_record(job_id);

	if (job && !entry->usage.elapsed.run.end_time)
		charge_job(table, entry, job, 0);
	if (!job || !is_job_allocated(job))
		xhash_delete(table->entries, (const char *)&job_id, sizeof(job_id));
}

void end_usage_scan(struct usage_table *table)
{
	if (xhash_count(table->entries) > table->visited_count)
		xhash_walk(table->entries, remove_unvisited_entry, table);
	table->scan_number++;
	table->saved_usage = (struct fw_saved_usage){};
}

/* Subtracts the run-minutes that Slurm added when it simulated the start of job. */
static void undo_simulated_start(job_record_t *job)
{
	struct fw_job_view view = view_job_usage(job);
	struct fw_job_allocation allocation = {};

	if (compat_is_simulated_on_copies(job) && compat_has_partition_qos_copy(job))
		return;
	read_allocated_tres(job, &allocation);
	fw_subtract_run_minutes(&controller_usage_store,
				compat_is_simulated_on_copies(job) ? FW_RUN_MINUTES_PARTITION_QOS
								   : FW_RUN_MINUTES_ALL,
				&view, &allocation, 0);
	xfree(allocation.tres);
}

void charge_ended_run(struct usage_table *table, job_record_t *job)
{
	/* Slurm tests a heterogeneous job against the limits by simulating its start and end. */
	if (IS_JOB_PENDING(job) && !IS_JOB_COMPLETING(job) && !find_entry(table, job)) {
		undo_simulated_start(job);
		return;
	}
	struct usage_entry *entry = find_or_add_entry(table, job);
	struct fw_job_view view = view_job_usage(job);

	/* The record still has the allocation from before this resize. */
	if (IS_JOB_RESIZING(job))
		fw_record_job_allocation(&entry->usage, &controller_usage_store, &view);
	charge_job(table, entry, job, IS_JOB_RESIZING(job) ? job->resize_time : time(nullptr));
	fw_subtract_run_minutes(&controller_usage_store, FW_RUN_MINUTES_ALL, &view,
				&entry->usage.allocation, entry->counted_seconds);
	/* If the job continues or starts again, Slurm adds its whole time limit again. */
	entry->counted_seconds = 0;
	entry->has_run_ended = true;
	job->end_time_exp = END_CHARGED;
}
