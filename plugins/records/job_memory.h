/*
 * Reads and writes the memory request of a job description, and the markers that distinguish a
 * default from a request. Slurm treats a default that a filter writes as the user's own request, so
 * the filter also records the amount in a marker. A user who forges or removes a marker gains only
 * the default, or all of the job's own memory for a step.
 */
#ifndef FAIRWAY_RECORDS_JOB_MEMORY_H
#define FAIRWAY_RECORDS_JOB_MEMORY_H

#include "common/memory/rule.h"
#include "common/util/value_format.h"
#include "plugins/compat/slurm.h"

/* In the job's control environment: a list of the amounts that would be a default. */
#define DEFAULT_MEMORY_MARKER "FAIRWAY_MEM_DEFAULT"
/* In the job's own environment: the default at submission, or ANY_DEFAULT_MEMORY. */
#define DEFAULT_MEMORY_VARIABLE "SLURM_FAIRWAY_MEM_DEFAULT"
#define ANY_DEFAULT_MEMORY "any"

/* Indexed by enum fw_memory_scope. srun reads each as an option, and fails if two are set. */
extern const char *const memory_variables[FW_PER_COUNT];

bool has_memory_request(const job_desc_msg_t *job);

/* Returns an amount of 0 if job requests no memory. */
struct fw_memory read_job_memory(const job_desc_msg_t *job);

void write_job_memory(job_desc_msg_t *job, struct fw_memory memory);

/* Formats memory as in a marker: 4000, 2000/CPU or 8000/GPU. */
struct fw_short_string format_memory_marker(struct fw_memory memory);

/* Whether job's memory is one of the amounts in its DEFAULT_MEMORY_MARKER. */
bool has_default_memory(const job_desc_msg_t *job);

/* Whether value, that of memory_variables[per] or nullptr, equals the amount in marker. */
bool is_marker_amount(const char *marker, enum fw_memory_scope per, const char *value);

#endif
