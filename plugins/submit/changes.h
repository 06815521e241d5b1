/*
 * The changes that a filter can make to a request, and the only functions that apply or undo them.
 */
#ifndef FAIRWAY_SUBMIT_CHANGES_H
#define FAIRWAY_SUBMIT_CHANGES_H

#include "common/cluster/candidate_partitions.h"
#include "common/grid_engine/translation.h"
#include "plugins/compat/slurm.h"

/* Members that are 0, false or empty change nothing. */
struct request_changes {
	bool writes_memory;
	bool is_default; /* memory is a default, not the user's request */
	struct fw_memory memory;
	uint32_t minutes;
	uint32_t max_nodes;
	/* For an update whose request replaces a default: the amount is no longer marked as one. */
	bool replaces_default;
	/* The rest is for a submission. */
	/* Removes the SLURM_MEM_PER_* variables of the job from which this one is submitted. */
	bool clears_inherited_memory;
	bool drops_prefer;
	uint32_t tasks_per_node;
	struct fw_soft_limits soft_limits;
	struct fw_ge_translation grid_engine; /* its soft limits are ignored */
	char partitions[FW_MAX_LIST_LENGTH + 1];
};

/*
 * The fields of an update that the filters wrote for the previous job, and their original values.
 */
struct update_undo_log {
	struct undo_entry {
		bool is_written;
		uint64_t original;
		uint64_t written;
	} memory, minutes, max_nodes;
	bool has_gpu_memory;
};

/* Sets the counts, memory and time of translated #$ lines. It allocates nothing. */
void set_grid_engine_fields(job_desc_msg_t *job, const struct fw_ge_job *added);

void apply_submission_changes(job_desc_msg_t *job, const struct request_changes *changes);

/* before and after describe the record without and with the update. */
void apply_update_changes(job_desc_msg_t *update, job_record_t *record,
			  const job_desc_msg_t *before, const job_desc_msg_t *after,
			  const struct request_changes *changes, struct update_undo_log *log);

/*
 * Slurm passes the same update for each task of an array, including the changes for the previous
 * task.
 */
void undo_update_changes(job_desc_msg_t *update, struct update_undo_log *log);

/*
 * Undoes the changes that the filters of a federation's origin cluster made, and removes their
 * marks.
 */
void undo_origin_changes(job_desc_msg_t *job);

#endif
