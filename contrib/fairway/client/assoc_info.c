#include "contrib/fairway/client/assoc_info.h"

#include <math.h>
#include <stdlib.h>

#include "common/util/span.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/client/users.h"
#include "contrib/fairway/output/status.h"
#include "contrib/fairway/output/text.h"
#include "plugins/records/priority_records.h"

/* The caller's slurm.conf may be newer or older than slurmctld's. */
static void load_controller_settings(void)
{
	slurm_conf_t *config;

	require_response(slurm_load_ctl_conf(0, &config), "configuration");
	slurm_conf.accounting_storage_enforce = config->accounting_storage_enforce;
	slurm_conf.fs_dampening_factor = config->fs_dampening_factor;
	slurm_conf.preempt_mode = config->preempt_mode;
	slurm_conf.preempt_type = config->preempt_type;
	slurm_conf.priority_calc_period = config->priority_calc_period;
	slurm_conf.priority_decay_hl = config->priority_decay_hl;
	slurm_conf.priority_favor_small = config->priority_favor_small;
	slurm_conf.priority_flags = config->priority_flags;
	slurm_conf.priority_max_age = config->priority_max_age;
	slurm_conf.priority_params = config->priority_params;
	slurm_conf.priority_reset_period = config->priority_reset_period;
	slurm_conf.priority_type = config->priority_type;
	slurm_conf.priority_weight_age = config->priority_weight_age;
	slurm_conf.priority_weight_assoc = config->priority_weight_assoc;
	slurm_conf.priority_weight_fs = config->priority_weight_fs;
	slurm_conf.priority_weight_js = config->priority_weight_js;
	slurm_conf.priority_weight_part = config->priority_weight_part;
	slurm_conf.priority_weight_qos = config->priority_weight_qos;
	slurm_conf.priority_weight_tres = config->priority_weight_tres;
	slurm_conf.private_data = config->private_data;
}

void register_tres(char *const *names, uint32_t count)
{
	list_t *records = list_create(nullptr);

	for (uint32_t i = 0; i < count; i++) {
		slurmdb_tres_rec_t *record = xmalloc(sizeof(*record));

		record->id = i + 1;
		record->name = xstrdup(names[i]);
		record->type = strsep(&record->name, "/");
		list_append(records, record);
	}
	(void)assoc_mgr_post_tres_list(records);
}

static void get_qos_name_key(void *item, hash_key *key, uint32_t *length)
{
	*key = ((const slurmdb_qos_rec_t *)item)->name;
	*length = (uint32_t)strlen(*key);
}

uint32_t find_assoc_node(const struct assoc_info *assoc_info, uint32_t assoc_id)
{
	static_assert(NO_ASSOC_INDEX == FW_NO_NODE);
	return find_assoc_index(&assoc_info->table, assoc_id);
}

const slurmdb_qos_rec_t *find_qos_by_name(const struct assoc_info *assoc_info, const char *name)
{
	return name ? xhash_get_str(assoc_info->qos_by_name, name) : nullptr;
}

/* Returns NAN for NO_VAL, which marks a value that slurmctld has not computed yet. */
static double convert_computed_value(long double value)
{
	return fuzzy_equal(value, NO_VAL) ? NAN : (double)value;
}

static struct fw_share_node read_node(const struct assoc_info *assoc_info,
				      const slurmdb_assoc_rec_t *record)
{
	const slurmdb_assoc_usage_t *usage = record->usage;
	struct fw_share_node node =
		convert_assoc_to_share_node(record, find_assoc_node(assoc_info, record->parent_id));

	node.result = (struct fw_share_result){ convert_computed_value(usage->shares_norm),
						convert_computed_value(usage->usage_norm),
						convert_computed_value(usage->usage_efctv),
						convert_computed_value(usage->level_fs),
						usage->fs_factor };
	if (assoc_info->settings.algorithm != FW_FAIR_TREE)
		node.result.factor = fw_compute_fairshare_factor(node.result.effective_usage,
								 node.result.norm_shares,
								 slurm_conf.fs_dampening_factor);
	return node;
}

static void read_tree(struct assoc_info *assoc_info)
{
	struct fw_share_tree *tree = &assoc_info->tree;

	tree->count = assoc_info->table.count;
	tree->nodes = xcalloc(tree->count + 1, sizeof(*tree->nodes));
	for (uint32_t i = 0; i < tree->count; i++) {
		tree->nodes[i] = read_node(assoc_info, assoc_info->records[i]);
		if (!assoc_info->records[i]->parent_id &&
		    !is_private_data(assoc_info, PRIVATE_DATA_USAGE))
			tree->root = i;
	}
}

static int index_qos(void *qos, void *table)
{
	(void)xhash_add(table, qos);
	return 0;
}

/* slurmctld has logged the error, and fairway check reports it. */
static void ignore_setting_error([[maybe_unused]] const char *key,
				 [[maybe_unused]] const char *message)
{
}

void load_assoc_info(struct assoc_info *assoc_info, list_t *user_names)
{
	assoc_mgr_info_msg_t *response;

	load_controller_settings();
	*assoc_info = (struct assoc_info){ .caller_is_operator = is_caller_operator(),
					   .tree.root = FW_NO_NODE,
					   .qos_by_name = xhash_init(get_qos_name_key, nullptr) };
	response = load_assoc_mgr_info(ASSOC_MGR_INFO_FLAG_ASSOC | ASSOC_MGR_INFO_FLAG_QOS,
				       user_names, "associations");
	register_tres(response->tres_names, response->tres_cnt);
	read_priority_settings(&assoc_info->settings, (int)g_tres_count, ignore_setting_error);
	assoc_info->qos = response->qos_list ?: list_create(nullptr);
	(void)list_for_each(assoc_info->qos, index_qos, assoc_info->qos_by_name);
	assoc_info->table = create_assoc_table(response);
	assoc_info->records = assoc_info->table.records;
	read_tree(assoc_info);
	assoc_info->is_complete = !user_names && assoc_info->tree.root != FW_NO_NODE;
	/* Except under Fair Tree, priority/multifactor computes a user's results on demand. */
	if (assoc_info->is_complete && assoc_info->settings.algorithm != FW_FAIR_TREE &&
	    !fw_evaluate_fairshare(&assoc_info->tree, get_fairshare_policy(&assoc_info->settings)))
		exit_with_error(STATUS_UNAVAILABLE, "out of memory");
}

bool is_private_data(const struct assoc_info *assoc_info, uint16_t private_flags)
{
	return slurm_conf.private_data & private_flags && !assoc_info->caller_is_operator;
}

struct bounded_string format_assoc_name(const struct assoc_info *assoc_info, uint32_t node)
{
	const slurmdb_assoc_rec_t *record = assoc_info->records[node];

	return format_bounded_string("%s %.64s", record->user ? "user" : "account",
				     record->user ?: record->acct);
}

uint64_t parse_tres_count(const char *list, uint32_t tres_index)
{
	for (struct fw_span item, name; fw_read_list_item(&list, &item);) {
		const char *unit;
		char *end;
		double count;

		if (!fw_split_span(&item, '=', &name) ||
		    !fw_span_equals_string(name, assoc_mgr_tres_name_array[tres_index]))
			continue;
		count = strtod(item.start, &end);
		unit = *end ? strchr("MGTP", *end) : nullptr;
		return (uint64_t)llround(unit ? ldexp(count, 10 * (4 - (int)strlen(unit))) : count);
	}
	return 0;
}

const char *get_algorithm_name(enum fw_fairshare_algorithm algorithm)
{
	static const char *const names[] = { [FW_FAIR_TREE] = "Fair Tree",
					     [FW_DEPTH_OBLIVIOUS] = "depth-oblivious",
					     [FW_CLASSIC] = "classic" };

	static_assert(ARRAY_SIZE(names) == FW_CLASSIC + 1);
	return names[algorithm];
}
