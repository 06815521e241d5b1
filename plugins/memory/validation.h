/*
 * Converts a job description into the memory policy's input, and reports the policy's result.
 */
#ifndef FAIRWAY_PLUGIN_MEMORY_VALIDATION_H
#define FAIRWAY_PLUGIN_MEMORY_VALIDATION_H

#include "common/memory/check.h"
#include "plugins/controller/cluster_records.h"
#include "plugins/submit/filter.h"

/* policy points into records, so the struct must not be copied. */
struct validator {
	const struct filter_call *call;
	struct cluster_records records;
	struct fw_memory_policy policy;
};

void open_validator(struct validator *validator, const struct filter_call *call);
void close_validator(struct validator *validator);

/*
 * Converts description, without its soft limits. The job borrows from description; free its job
 * member with close_job_request.
 */
[[nodiscard]] struct fw_memory_job open_memory_job(const struct validator *validator,
						   const job_desc_msg_t *description);

/* Returns the enforcement of the rule in the job's first partition. */
struct fw_enforcement get_job_enforcement(const struct validator *validator,
					  const struct fw_memory_job *job);

/* Logs each event of memory_result, and sets the message and the code of result. */
void report_memory_result(const struct validator *validator, const struct fw_memory_job *job,
			  const struct fw_memory_result *memory_result,
			  struct filter_result *result);

/* Appends the reason for which decision rejects job, subject to PrivateData, without advice. */
void format_rejection_cause(const struct validator *validator, const struct fw_memory_job *job,
			    const struct fw_memory_decision *decision,
			    struct fw_string_buffer *buffer);

#endif
