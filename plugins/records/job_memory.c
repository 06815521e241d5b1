#include "plugins/records/job_memory.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/cluster/tres_list.h"
#include "common/util/value_format.h"
#include "plugins/util/environment.h"

const char *const memory_variables[FW_PER_COUNT] = { "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU",
						     "SLURM_MEM_PER_GPU" };

bool has_memory_request(const job_desc_msg_t *job)
{
	return job->pn_min_memory != NO_VAL64 || xstrstr(job->mem_per_tres, "gpu");
}

/* Slurm uses mem_per_tres only if pn_min_memory is unset. */
struct fw_memory read_job_memory(const job_desc_msg_t *job)
{
	struct fw_memory memory = { fw_sum_gpus(job->mem_per_tres), FW_PER_GPU };

	if (job->pn_min_memory != NO_VAL64)
		memory = (struct fw_memory){ job->pn_min_memory & ~MEM_PER_CPU,
					     job->pn_min_memory & MEM_PER_CPU ? FW_PER_CPU
									      : FW_PER_NODE };
	return memory.amount ? memory : (struct fw_memory){};
}

void write_job_memory(job_desc_msg_t *job, struct fw_memory memory)
{
	if (memory.per != FW_PER_GPU) {
		job->pn_min_memory = memory.amount | (memory.per == FW_PER_CPU ? MEM_PER_CPU : 0);
		return;
	}
	job->pn_min_memory = NO_VAL64;
	xfree(job->mem_per_tres);
	job->mem_per_tres = xstrdup_printf("%s:%" PRIu64, SLURM_GPU_TRES, memory.amount);
}

struct fw_short_string format_memory_marker(struct fw_memory memory)
{
	static const char *const suffixes[FW_PER_COUNT] = { "", "/CPU", "/GPU" };
	struct fw_short_string marker;

	(void)snprintf(marker.chars, sizeof(marker.chars), "%" PRIu64 "%s", memory.amount,
		       suffixes[memory.per]);
	return marker;
}

bool has_default_memory(const job_desc_msg_t *job)
{
	const char *marker = get_environment_value(job->spank_job_env, job->spank_job_env_size,
						   DEFAULT_MEMORY_MARKER);

	return marker && has_memory_request(job) &&
	       fw_list_contains(marker,
				fw_make_span(format_memory_marker(read_job_memory(job)).chars));
}

bool is_marker_amount(const char *marker, enum fw_memory_scope per, const char *value)
{
	struct fw_memory memory = { .per = per };

	return fw_parse_unsigned(fw_make_span(value), UINT64_MAX, &memory.amount) &&
	       !xstrcmp(marker, format_memory_marker(memory).chars);
}
