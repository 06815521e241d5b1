/*
 * The table of priority factors. A job's priority in one partition and QOS is the sum of the points
 * of all rows. The plugin, sprio's rows, the debug log, explain, preview and check iterate over the
 * table. Scoring is pure and allocates nothing.
 *
 * To add a factor, add its id here, its formula and row to factors.c, and the key of its weight to
 * common/priority/parameters.c.
 */
#ifndef FAIRWAY_PRIORITY_JOB_FACTORS_H
#define FAIRWAY_PRIORITY_JOB_FACTORS_H

#include <stddef.h>

#include "common/priority/job/job_input.h"
#include "common/util/string_buffer.h"

/* In the order of summation, which decides the rounding and is that of Slurm's own plugin. */
enum fw_factor_id : uint8_t {
	FW_FACTOR_AGE,
	FW_FACTOR_ASSOC,
	FW_FACTOR_FAIRSHARE,
	FW_FACTOR_JOB_SIZE,
	FW_FACTOR_PARTITION,
	FW_FACTOR_QOS,
	FW_FACTOR_TRES,
	FW_FACTOR_SITE,
	FW_FACTOR_NICE,
	FW_FACTOR_COUNT
};

struct fw_priority_policy {
	uint32_t weights[FW_FACTOR_COUNT]; /* of the factors with FW_WEIGHT_SCALAR */
	bool is_raw[FW_FACTOR_COUNT];	   /* the NO_NORMAL_ flags */
	const double *tres_weights;	   /* only those that are not 0 */
	size_t tres_weight_count;
	uint32_t max_age; /* seconds */
	bool accrue_always;
	bool favor_small;
	bool size_relative_to_time;
};

/* What is the same for all the jobs that are scored together. */
struct fw_scoring_context {
	const struct fw_priority_policy *policy;
	time_t now;
	uint32_t cluster_nodes;
	uint32_t cluster_cpus;
};

/* By factor, with the weights applied. A positive nice value has negative points. */
struct fw_factor_points {
	double values[FW_FACTOR_COUNT];
};

/* What a factor's description is made from. */
struct fw_factor_description {
	const struct fw_scoring_context *context;
	const struct fw_priority_input *input;
	double points;
	const char *account; /* the names may be nullptr */
	const char *partition;
	const char *qos;
	const char *const *tres_names; /* parallel to input->tres */
	unsigned unknown_inputs;       /* the fw_input_group bits of records that are missing */
};

/* Two policies, for a job whose points under the old one are known. */
struct fw_policy_change {
	const struct fw_priority_policy *old_policy;
	const struct fw_priority_policy *new_policy;
	bool changes_fairshare; /* the users' fair-share factors differ */
	bool has_old_points;	/* false under priority/basic */
};

/* How a factor's points under the new policy follow from those under the old one. */
enum fw_rescore_method : uint8_t {
	FW_RESCORE_RECOMPUTE, /* they do not */
	FW_RESCORE_KEEP,
	FW_RESCORE_SCALE,	     /* the same value, with the new weight */
	FW_RESCORE_SCALE_COMPLEMENT, /* 1 minus the value, with the new weight */
};

enum fw_weight_kind : uint8_t {
	FW_WEIGHT_SCALAR,   /* the formula's value is multiplied by the policy's weights[id] */
	FW_WEIGHT_PER_TRES, /* the formula applies the policy's tres_weights */
	FW_WEIGHT_NONE,	    /* the formula's value is an integer number of points */
};

struct fw_factor {
	const char *name;    /* in the command's text and JSON */
	const char *log_key; /* in the log under DebugFlags=Priority */
	enum fw_weight_kind weight_kind;
	bool is_subtracted;
	uint8_t display_order; /* the command lists lower numbers first */
	/* Its own id, or that of the factor whose column includes it. sprio has no spare column. */
	enum fw_factor_id sprio_column;
	unsigned inputs; /* fw_input_group bits */
	double (*compute_value)(const struct fw_scoring_context *context,
				const struct fw_priority_input *input);
	/* Appends the job's input in a few words, such as "2 nodes, 8 CPUs; large wins". */
	void (*describe_input)(struct fw_string_buffer *buffer,
			       const struct fw_factor_description *description);
	/* nullptr stands for FW_RESCORE_RECOMPUTE. */
	enum fw_rescore_method (*select_rescore_method)(const struct fw_policy_change *change,
							enum fw_factor_id id);
};

const struct fw_factor *fw_get_factor(enum fw_factor_id id);

/* Returns the factor that the command lists at index, which is below FW_FACTOR_COUNT. */
enum fw_factor_id fw_get_displayed_factor(size_t index);

/* False if the factor takes a weight and policy gives it none. */
bool fw_is_factor_enabled(const struct fw_priority_policy *policy, enum fw_factor_id id);

double fw_compute_factor_points(const struct fw_scoring_context *context,
				const struct fw_priority_input *input, enum fw_factor_id id);

struct fw_factor_points fw_compute_points(const struct fw_scoring_context *context,
					  const struct fw_priority_input *input);

/* Returns the part of FW_FACTOR_TRES that comes from policy->tres_weights[index]. */
double fw_compute_tres_points(const struct fw_priority_policy *policy,
			      const struct fw_priority_input *input, size_t index);

/* Returns the sum, rounded down into 1..UINT32_MAX, since a priority of 0 means held. */
uint32_t fw_sum_priority(const struct fw_factor_points *points);

/* Moves the points of each factor into its sprio_column. */
void fw_merge_sprio_columns(struct fw_factor_points *points);

#endif
