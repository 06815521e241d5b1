#include "plugins/submit/changes.h"

#include <stdio.h>
#include <string.h>

#include "common/util/value_format.h"
#include "plugins/config/soft_options.h"
#include "plugins/records/job_conversion.h"
#include "plugins/records/job_memory.h"
#include "plugins/util/environment.h"

/*
 * A variable in a job's control environment, for a federation's sibling clusters. Its value is
 * "WRITTEN ORIGINAL".
 */
#define PARTITION_MARKER "FAIRWAY_PARTITION"
/* Likewise: the count that was written. */
#define TASKS_MARKER "FAIRWAY_TASKS_PER_NODE"

static void set_marker(job_desc_msg_t *job, const char *name, const char *value)
{
	set_environment_value(&job->spank_job_env, &job->spank_job_env_size, name, value);
}

static void remove_marker(job_desc_msg_t *job, const char *name)
{
	remove_variables(job->spank_job_env, &job->spank_job_env_size, name, false);
}

static struct fw_short_string format_count(uint32_t count)
{
	struct fw_short_string digits;

	(void)snprintf(digits.chars, sizeof(digits.chars), "%u", count);
	return digits;
}

static void update_min_cpus(job_desc_msg_t *job)
{
	struct fw_request request = convert_job(job).request;

	if (!request.overcommit)
		job->min_cpus = (uint32_t)MIN(
			fw_count_tasks(&request) * MAX(request.cpus_per_task, 1), NO_VAL - 1);
}

/* Sets the same fields as sbatch does for these options. */
void set_grid_engine_fields(job_desc_msg_t *job, const struct fw_ge_job *added)
{
	if (added->nodes)
		job->min_nodes = job->max_nodes = added->nodes;
	if (added->tasks) {
		job->num_tasks = added->tasks;
		job->bitflags |= JOB_NTASKS_SET;
	}
	if (added->cpus_per_task) {
		job->cpus_per_task = job->pn_min_cpus = (uint16_t)added->cpus_per_task;
		job->bitflags |= JOB_CPUS_SET;
	}
	if (added->tasks || added->cpus_per_task)
		update_min_cpus(job);
	if (added->has_memory)
		write_job_memory(job, added->memory);
	if (added->minutes)
		job->time_limit = added->minutes;
}

static void apply_grid_engine(job_desc_msg_t *job, const struct fw_ge_translation *translation)
{
	set_grid_engine_fields(job, &translation->added);
	set_environment_value(&job->environment, &job->env_size, "NSLOTS",
			      format_count(translation->slots).chars);
	if (translation->added.cpus_per_task)
		set_environment_value(&job->environment, &job->env_size, "SLURM_CPUS_PER_TASK",
				      format_count(translation->added.cpus_per_task).chars);
}

/*
 * Slurm sets the new job's own variable when it starts, and leaves the others. sbatch has set the
 * one for GPUs, also for each component of a heterogeneous job.
 */
static void clear_inherited_memory(job_desc_msg_t *job)
{
	remove_variables(job->environment, &job->env_size, DEFAULT_MEMORY_VARIABLE, false);
	remove_variables(job->environment, &job->env_size, memory_variables[FW_PER_NODE], true);
	remove_variables(job->environment, &job->env_size, memory_variables[FW_PER_CPU], true);
	if (!xstrstr(job->mem_per_tres, "gpu"))
		remove_variables(job->environment, &job->env_size, memory_variables[FW_PER_GPU],
				 false);
}

static void write_default(job_desc_msg_t *job, struct fw_memory memory)
{
	struct fw_short_string marker = format_memory_marker(memory);

	write_job_memory(job, memory);
	set_marker(job, DEFAULT_MEMORY_MARKER, marker.chars);
	if (job->script)
		set_environment_value(&job->environment, &job->env_size, DEFAULT_MEMORY_VARIABLE,
				      marker.chars);
}

static void write_partitions(job_desc_msg_t *job, const char *partitions)
{
	char *marker = xstrdup_printf("%s %s", partitions, job->partition ?: "");

	set_marker(job, PARTITION_MARKER, marker);
	xfree(marker);
	xfree(job->partition);
	job->partition = xstrdup(partitions);
}

/* For a range of node counts, Slurm allocates the maximum unless USE_MIN_NODES is set. */
static uint64_t get_node_range_flag(const job_desc_msg_t *job)
{
	return job->max_nodes && job->max_nodes != NO_VAL ? 0 : USE_MIN_NODES;
}

void apply_submission_changes(job_desc_msg_t *job, const struct request_changes *changes)
{
	if (changes->clears_inherited_memory)
		clear_inherited_memory(job);
	if (changes->grid_engine.slots)
		apply_grid_engine(job, &changes->grid_engine);
	if (changes->writes_memory)
		write_default(job, changes->memory);
	if (changes->tasks_per_node) {
		job->ntasks_per_node = (uint16_t)changes->tasks_per_node;
		set_marker(job, TASKS_MARKER, format_count(changes->tasks_per_node).chars);
	}
	if (changes->partitions[0])
		write_partitions(job, changes->partitions);
	if (changes->minutes)
		job->time_limit = changes->minutes;
	if (changes->max_nodes) {
		job->bitflags |= get_node_range_flag(job);
		job->max_nodes = changes->max_nodes;
	}
	if (changes->drops_prefer)
		xfree(job->prefer);
	write_job_soft_limits(job, changes->soft_limits);
}

static uint64_t record_write(struct undo_entry *entry, uint64_t original, uint64_t written)
{
	*entry = (struct undo_entry){ true, entry->is_written ? entry->original : original,
				      written };
	return written;
}

/*
 * A later filter, or Slurm, may still reject the update. The record's marker therefore lists both
 * the current default and the new one.
 */
static void update_default_marker(job_record_t *record, const job_desc_msg_t *before,
				  const struct request_changes *changes)
{
	struct fw_short_string added = format_memory_marker(changes->memory);
	struct fw_short_string current = format_memory_marker(read_job_memory(before));
	bool keeps_current = has_default_memory(before) && strcmp(current.chars, added.chars) != 0;
	char *marker = xstrdup_printf("%s,%s", keeps_current ? current.chars : "",
				      changes->is_default ? added.chars : "");

	set_environment_value(&record->spank_job_env, &record->spank_job_env_size,
			      DEFAULT_MEMORY_MARKER, marker);
	xfree(marker);
}

/* Steps would inherit a default per GPU that another amount replaces. */
static void write_update_memory(job_desc_msg_t *update, const job_desc_msg_t *before,
				const struct request_changes *changes, struct update_undo_log *log)
{
	bool had_gpu_default =
		has_default_memory(before) && read_job_memory(before).per == FW_PER_GPU;
	bool had_gpu_request = update->mem_per_tres;
	uint64_t original = update->pn_min_memory;

	if (changes->writes_memory) {
		write_job_memory(update, changes->memory);
		(void)record_write(&log->memory, original, update->pn_min_memory);
	}
	if (changes->writes_memory && changes->is_default)
		set_marker(update, DEFAULT_MEMORY_MARKER,
			   format_memory_marker(changes->memory).chars);
	if (had_gpu_default && !update->mem_per_tres)
		update->mem_per_tres = xstrdup("");
	log->has_gpu_memory = update->mem_per_tres && !had_gpu_request;
}

void apply_update_changes(job_desc_msg_t *update, job_record_t *record,
			  const job_desc_msg_t *before, const job_desc_msg_t *after,
			  const struct request_changes *changes, struct update_undo_log *log)
{
	if (changes->writes_memory || changes->replaces_default) {
		write_update_memory(update, before, changes, log);
		update_default_marker(record, before, changes);
	}
	if (changes->minutes)
		update->time_limit =
			(uint32_t)record_write(&log->minutes, update->time_limit, changes->minutes);
	if (changes->max_nodes) {
		/* An update cannot set the flag. It has no effect until the job has a range. */
		record->bit_flags |= get_node_range_flag(after);
		update->max_nodes = (uint32_t)record_write(&log->max_nodes, update->max_nodes,
							   changes->max_nodes);
	}
}

/* Returns current if another plugin has overwritten the written value. */
static uint64_t get_restored_value(const struct undo_entry *entry, uint64_t current)
{
	return entry->is_written && current == entry->written ? entry->original : current;
}

void undo_update_changes(job_desc_msg_t *update, struct update_undo_log *log)
{
	update->pn_min_memory = get_restored_value(&log->memory, update->pn_min_memory);
	update->time_limit = (uint32_t)get_restored_value(&log->minutes, update->time_limit);
	update->max_nodes = (uint32_t)get_restored_value(&log->max_nodes, update->max_nodes);
	if (log->has_gpu_memory)
		xfree(update->mem_per_tres);
	remove_marker(update, DEFAULT_MEMORY_MARKER);
	*log = (struct update_undo_log){};
}

static void undo_placement(job_desc_msg_t *job)
{
	struct fw_span original = fw_make_span(get_environment_value(
		job->spank_job_env, job->spank_job_env_size, PARTITION_MARKER));
	const char *tasks =
		get_environment_value(job->spank_job_env, job->spank_job_env_size, TASKS_MARKER);
	struct fw_span written;

	if (fw_split_span(&original, ' ', &written) &&
	    fw_span_equals_string(written, job->partition)) {
		xfree(job->partition);
		job->partition = original.length ? xstrdup(original.start) : nullptr;
	}
	if (!xstrcmp(tasks, format_count(job->ntasks_per_node).chars))
		job->ntasks_per_node = NO_VAL16;
}

void undo_origin_changes(job_desc_msg_t *job)
{
	if (!job->spank_job_env_size)
		return;
	if (has_default_memory(job)) {
		if (job->pn_min_memory == NO_VAL64)
			xfree(job->mem_per_tres);
		job->pn_min_memory = NO_VAL64;
		job->bitflags &= ~JOB_MEM_SET;
	}
	/*
	 * Only a sibling cluster can submit a job that has an id. Markers that a user forged could
	 * undo the changes of an earlier plugin.
	 */
	if (job->MESSAGE_JOB_ID != NO_VAL && job->fed_siblings_viable)
		undo_placement(job);
	remove_marker(job, DEFAULT_MEMORY_MARKER);
	remove_marker(job, PARTITION_MARKER);
	remove_marker(job, TASKS_MARKER);
}
