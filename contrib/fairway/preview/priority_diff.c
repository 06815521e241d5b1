#include "contrib/fairway/preview/priority_diff.h"

#include <math.h>
#include <stdlib.h>

#include "common/util/saturating_math.h"

struct ranked_entry {
	const char *partition;
	struct fw_sort_key sort_key;
	uint32_t *position;
};

static int compare_ranked_entries(const void *left, const void *right)
{
	const struct ranked_entry *a = left;
	const struct ranked_entry *b = right;
	int partition_order = a->partition == b->partition ? 0 : strcmp(a->partition, b->partition);

	return partition_order ?: fw_compare_sort_keys(&a->sort_key, &b->sort_key, 0).sign;
}

static void assign_positions(struct priority_diff *diff, enum diff_side side)
{
	struct ranked_entry *ranks = xcalloc(diff->job_count + 1, sizeof(*ranks));

	for (size_t i = 0; i < diff->job_count; i++) {
		struct job_diff *job = &diff->jobs[i];

		ranks[i] = (struct ranked_entry){ job->entry->partition_name, job->entry->sort_key,
						  &job->position[side] };
		ranks[i].sort_key.priority = job->priority[side];
	}
	qsort(ranks, diff->job_count, sizeof(*ranks), compare_ranked_entries);
	for (size_t i = 0; i < diff->job_count; i++)
		*ranks[i].position = i && !strcmp(ranks[i].partition, ranks[i - 1].partition)
					     ? *ranks[i - 1].position + 1
					     : 1;
	xfree(ranks);
}

static int64_t get_absolute_change(const uint32_t *values)
{
	return llabs((int64_t)values[NEW] - values[OLD]);
}

static int compare_descending(double a, double b)
{
	return FW_COMPARE(b, a);
}

static int compare_job_diffs(const void *left, const void *right)
{
	const struct job_diff *a = left;
	const struct job_diff *b = right;

	return compare_descending((double)get_absolute_change(a->position), (double)get_absolute_change(b->position))
		       ?: compare_descending((double)get_absolute_change(a->priority), (double)get_absolute_change(b->priority))
		       ?: FW_COMPARE(a->entry, b->entry);
}

static int compare_user_diffs(const void *left, const void *right)
{
	const struct user_diff *a = left;
	const struct user_diff *b = right;

	return compare_descending(a->magnitude, b->magnitude)
		       ?: compare_descending(b->record->id, a->record->id);
}

static void compute_job_diffs(struct priority_diff *diff, const struct rescorer *rescorer)
{
	const struct pending_queue *queue = rescorer->queue;

	diff->jobs = xcalloc(queue->entry_count + 1, sizeof(*diff->jobs));
	for (const struct queue_entry *entry = queue->entries;
	     entry < &queue->entries[queue->entry_count]; entry++)
		if (entry->sprio_row || entry->has_fixed_priority ||
		    is_entry_eligible(queue, entry))
			diff->jobs[diff->job_count++] = (struct job_diff){
				.entry = entry,
				.priority = { get_old_priority(entry),
					      compute_new_priority(rescorer, entry) }
			};
	assign_positions(diff, OLD);
	assign_positions(diff, NEW);
	qsort(diff->jobs, diff->job_count, sizeof(*diff->jobs), compare_job_diffs);
}

static void add_user_job(struct user_diff *user, const struct job_diff *job)
{
	for (enum diff_side side = OLD; side <= NEW; side++)
		if (!user->job_count || job->position[side] < user->best_position[side])
			user->best_position[side] = job->position[side];
	user->job_count++;
}

static void compute_user_diffs(struct priority_diff *diff, const struct assoc_info *assoc_info,
			       const struct config_overrides *overrides)
{
	diff->users = xcalloc(assoc_info->tree.count + 1, sizeof(*diff->users));
	for (const struct job_diff *job = diff->jobs; job < &diff->jobs[diff->job_count]; job++) {
		uint32_t node = find_assoc_node(assoc_info, job->entry->job->assoc_id);

		if (node != FW_NO_NODE)
			add_user_job(&diff->users[node], job);
	}
	for (uint32_t node = 0; node < assoc_info->tree.count; node++) {
		struct user_diff user = diff->users[node];

		user.record = assoc_info->records[node];
		user.factor[OLD] = assoc_info->tree.nodes[node].result.factor;
		user.factor[NEW] = overrides->tree.nodes[node].result.factor;
		user.magnitude = fmax(fabs(user.factor[NEW] - user.factor[OLD]),
				      (double)get_absolute_change(user.best_position) /
					      (double)(diff->job_count + 1));
		if (user.record->user)
			diff->users[diff->user_count++] = user;
	}
	qsort(diff->users, diff->user_count, sizeof(*diff->users), compare_user_diffs);
}

void compute_priority_diff(struct priority_diff *diff, const struct rescorer *rescorer)
{
	*diff = (struct priority_diff){};
	compute_job_diffs(diff, rescorer);
	compute_user_diffs(diff, rescorer->queue->assoc_info, rescorer->overrides);
}
