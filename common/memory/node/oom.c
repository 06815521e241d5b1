#include "common/memory/node/oom.h"

#include "common/util/saturating_math.h"

/* The allocation that failed is not in the peak. */
static bool has_reached_limit(struct fw_oom_scope scope)
{
	return !scope.peak || scope.peak >= scope.limit - (scope.limit / 20);
}

/* Returns 150% of mib, in round figures. */
static uint64_t increase_request(uint64_t mib)
{
	uint64_t increased = fw_saturating_add(mib, fw_divide_up(mib, 2));

	return fw_round_up(increased, increased > 2048 ? 1024 : 10);
}

/* Returns an amount in the unit of request that totals at most capacity, or 0 if none is larger. */
static uint64_t suggest_amount(struct fw_memory request, uint64_t allocation, uint64_t capacity)
{
	uint64_t allocated_mib = fw_max(allocation / FW_MIB, 1);
	uint64_t current =
		request.per != FW_PER_NODE && request.amount ? request.amount : allocated_mib;
	uint64_t unit_count = fw_divide_up(allocated_mib, current);
	uint64_t amount = fw_min(increase_request(current), capacity / FW_MIB / unit_count);

	return amount > current ? amount : 0;
}

static void append_advice(struct fw_string_buffer *message, const struct fw_oom *oom, bool is_step)
{
	static const char *const options[FW_PER_COUNT] = { "--mem", "--mem-per-cpu",
							   "--mem-per-gpu" };
	uint64_t amount =
		is_step ? suggest_amount(oom->request, oom->step.allocation,
					 fw_min(oom->job.allocation, oom->node_memory))
			: suggest_amount(oom->request, oom->job.allocation, oom->node_memory);

	if (oom->is_default && !is_step)
		fw_append_sentence(message,
				   "That limit was a default, since the job asked for no memory.");
	if (amount)
		fw_append_sentence(message, "Ask for more %s, such as %s=%s.",
				   is_step ? "for the step" : "next time",
				   options[oom->request.per], fw_format_mib(amount).chars);
	else if (is_step)
		fw_append_sentence(message, "The job has no more memory to give to the step.");
	else
		fw_append_sentence(message,
				   "%s has no more memory to give: use more nodes or a larger one.",
				   oom->node_name);
}

void fw_format_oom(struct fw_string_buffer *message, const struct fw_oom *oom)
{
	bool is_step = oom->step.limit < oom->job.limit && has_reached_limit(oom->step);
	struct fw_oom_scope scope = is_step ? oom->step : oom->job;

	fw_append_format(
		message,
		"%s ran out of memory on %s and was OOM Killed: the %s's limit there is %s",
		oom->victim, oom->node_name, is_step ? "step" : "job",
		fw_format_bytes(scope.limit).chars);
	if (scope.peak)
		fw_append_format(message, " and its peak was %s",
				 fw_format_bytes(scope.peak).chars);
	if (oom->task_peak)
		fw_append_format(message, " (this task's: %s)",
				 fw_format_bytes(oom->task_peak).chars);
	fw_append_format(message, ".");
	if (has_reached_limit(scope))
		append_advice(message, oom, is_step);
	else
		fw_append_sentence(
			message, "The node itself ran short, or the NUMA nodes of --mem-bind did.");
}
