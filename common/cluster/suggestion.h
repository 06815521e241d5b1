/*
 * An option that a filter's message suggests: its effect on a job, so that the filter can test it
 * first, and its syntax in sbatch and scontrol.
 */
#ifndef FAIRWAY_CLUSTER_SUGGESTION_H
#define FAIRWAY_CLUSTER_SUGGESTION_H

#include "common/cluster/candidate_partitions.h"
#include "common/util/value_format.h"

enum fw_option : uint8_t {
	FW_OPTION_NONE,
	/* In the order of enum fw_memory_scope. */
	FW_OPTION_MEMORY_PER_NODE,
	FW_OPTION_MEMORY_PER_CPU,
	FW_OPTION_MEMORY_PER_GPU,
	FW_OPTION_NODES,
	FW_OPTION_TASKS,
	FW_OPTION_CPUS_PER_TASK,
	FW_OPTION_TASKS_PER_NODE,
	FW_OPTION_TMP_DISK,
	FW_OPTION_TIME,
	FW_OPTION_BEGIN,
	FW_OPTION_DEADLINE,
	FW_OPTION_QOS,
	FW_OPTION_ACCOUNT,
	FW_OPTION_RESERVATION,
	FW_OPTION_PARTITION,
	FW_OPTION_LICENSES,
	FW_OPTION_NODELIST,
	FW_OPTION_EXCLUDE,
	FW_OPTION_CONSTRAINT,
	FW_OPTION_EXCLUSIVE,
	FW_OPTION_GRES,
	FW_OPTION_COUNT
};

/* Only FW_SET_VALUE has a value that can be tested. The others leave the value to the user. */
enum fw_suggestion_form : uint8_t {
	FW_SET_VALUE,
	FW_CHANGE_VALUE,
	FW_RAISE_VALUE,
	FW_LOWER_VALUE,
	FW_OMIT_OPTION,
	FW_LIMIT_TOTAL,	   /* to at most number */
	FW_LIMIT_PER_NODE, /* likewise */
};

struct fw_suggestion {
	enum fw_option option;
	uint64_t number;  /* a count, MiB, minutes, or seconds since the epoch */
	const char *name; /* for an account or a license, a list that starts with it */
	enum fw_suggestion_form form;
	struct fw_short_string qos;
};

constexpr size_t FW_MAX_SUGGESTED_PARTITIONS = 5;

/* All zeros is an empty list. */
struct fw_suggested_partitions {
	size_t count;
	const struct fw_partition *items[FW_MAX_SUGGESTED_PARTITIONS];
	bool is_complete;
};

/* Applies a suggestion of the form FW_SET_VALUE to job, which then borrows its strings. */
void fw_apply_suggestion(struct fw_job *job, const struct fw_suggestion *suggestion);

/* Adds partition, unless it has its own association, which Slurm refuses in a list. */
void fw_add_suggested_partition(struct fw_suggested_partitions *partitions,
				const struct fw_partition *partition,
				const struct fw_admission *admission);

/* Returns sbatch's name, such as "--time", or with is_update scontrol's, such as "TimeLimit". */
const char *fw_get_option_name(enum fw_option option, bool is_update);

/* Appends "--time=01:00:00". */
void fw_format_option(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
		      const struct fw_suggestion *suggestion, bool is_update);

/* Appends an imperative of any form: "Use --time=01:00:00", "Change --nodelist". */
void fw_format_suggestion(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			  const struct fw_suggestion *suggestion, bool is_update);

/* Appends "--partition=big,mixed". */
void fw_format_suggested_partitions(struct fw_string_buffer *buffer,
				    const struct fw_suggested_partitions *partitions,
				    bool is_update);

#endif
