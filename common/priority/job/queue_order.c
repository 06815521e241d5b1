#include "common/priority/job/queue_order.h"

#include "common/util/saturating_math.h"

static int compare_ascending(int64_t left, int64_t right)
{
	return FW_COMPARE(left, right);
}

struct fw_queue_order fw_compare_sort_keys(const struct fw_sort_key *first,
					   const struct fw_sort_key *second, int preemption_sign)
{
	const int signs[] = {
		[FW_BY_PREEMPTION] = preemption_sign,
		[FW_BY_RESERVATION] =
			compare_ascending(second->has_reservation, first->has_reservation),
		[FW_BY_TIER] = compare_ascending(second->tier, first->tier),
		[FW_BY_PRIORITY] = compare_ascending(second->priority, first->priority),
		[FW_BY_SUBMIT_TIME] = compare_ascending(first->submit_time, second->submit_time),
		[FW_BY_JOB_ID] =
			compare_ascending(first->job_id, second->job_id)
				?: compare_ascending(first->array_task_id, second->array_task_id),
	};
	enum fw_sort_criterion criterion = FW_BY_PREEMPTION;

	static_assert(sizeof(signs) / sizeof(signs[0]) == FW_BY_JOB_ID + 1);
	while (!signs[criterion] && criterion < FW_BY_JOB_ID)
		criterion++;
	return (struct fw_queue_order){ signs[criterion], criterion };
}
