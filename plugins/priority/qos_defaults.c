#include "plugins/priority/qos_defaults.h"

static int stop_at_cleared_field(void *item, [[maybe_unused]] void *context)
{
	const slurmdb_qos_rec_t *qos = item;

	return is_cleared(qos->priority) || is_cleared(qos->usage_factor) ? -1 : 0;
}

static bool has_cleared_field(void)
{
	assoc_mgr_lock_t locks = { .qos = READ_LOCK };
	bool found;

	assoc_mgr_lock(&locks);
	found = assoc_mgr_qos_list &&
		list_for_each_ro(assoc_mgr_qos_list, stop_at_cleared_field, nullptr) < 0;
	assoc_mgr_unlock(&locks);
	return found;
}

static int correct_record(void *item, [[maybe_unused]] void *context)
{
	slurmdb_qos_rec_t *qos = item;
	struct fw_normalized_priority priority = get_qos_priority(qos);

	qos->priority = priority.raw;
	qos->usage->norm_priority = priority.normalized;
	qos->usage_factor = get_usage_factor(qos);
	return 0;
}

bool restore_qos_defaults(void)
{
	assoc_mgr_lock_t locks = { .qos = WRITE_LOCK };

	if (!has_cleared_field())
		return false;
	assoc_mgr_lock(&locks);
	g_qos_max_priority = find_max_qos_priority(assoc_mgr_qos_list);
	(void)list_for_each(assoc_mgr_qos_list, correct_record, nullptr);
	assoc_mgr_unlock(&locks);
	return true;
}
