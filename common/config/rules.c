#include "common/config/rules.h"

#include <stdlib.h>
#include <string.h>

#include "common/config/node_list.h"
#include "common/util/saturating_math.h"

static const struct fw_settings empty_settings;

/* The entries that match a job in one partition, whatever its QOS. Each may be nullptr. */
struct query {
	const struct fw_config_index *index;
	uid_t uid;
	bool is_partition_explicit;
	const struct fw_entry *partition;
	/* From the job's own account upwards. */
	const struct fw_entry *accounts[FW_MAX_RULE_ACCOUNTS];
	const struct fw_entry *partition_accounts[FW_MAX_RULE_ACCOUNTS];
	size_t account_count;
};

struct accumulator {
	struct fw_settings settings;
	bool is_exempt;
	bool skips_routes;
};

static const struct fw_settings *get_defaults(const struct fw_config_index *index,
					      enum fw_selector selector)
{
	return index->defaults[selector] ?: &empty_settings;
}

static struct fw_enforcement get_enforcement(const struct fw_settings *settings)
{
	return (struct fw_enforcement){
		.action = (enum fw_action)fw_get_value(settings, FW_KEY_ACTION)->number,
		.message = fw_get_value(settings, FW_KEY_MESSAGE)->text,
	};
}

static const struct fw_entry *find_child(const struct query *query, const struct fw_entry *parent,
					 const struct fw_name *name)
{
	return parent ? fw_find_entry(query->index, parent, name) : nullptr;
}

static void find_accounts(struct query *query, const char *accounts)
{
	for (struct fw_span text;
	     query->account_count < FW_MAX_RULE_ACCOUNTS && fw_read_list_item(&accounts, &text);) {
		struct fw_name name = fw_hash_name(FW_SELECTOR_ACCOUNT, text);
		size_t i = query->account_count;

		query->accounts[i] = fw_find_entry(query->index, nullptr, &name);
		query->partition_accounts[i] = find_child(query, query->partition, &name);
		query->account_count += query->accounts[i] || query->partition_accounts[i];
	}
}

static void apply_settings(struct accumulator *merged, const struct query *query,
			   const struct fw_settings *settings, bool names_partition)
{
	const struct fw_value *users;

	if (!settings)
		return;
	fw_merge_values(&merged->settings, settings);
	if (!merged->skips_routes && (names_partition || !query->is_partition_explicit))
		fw_merge_routes(&merged->settings, settings);
	users = settings->values[FW_KEY_EXEMPT_USERS];
	if (users && users->number && !merged->is_exempt)
		merged->is_exempt = bsearch(&query->uid, users->uids, users->number, sizeof(uid_t),
					    fw_compare_uids);
}

static void apply_entry(struct accumulator *merged, const struct query *query,
			const struct fw_entry *entry, bool names_partition)
{
	if (entry)
		apply_settings(merged, query, entry->data, names_partition);
}

/* Applies the lines of each account from the root down: those that name qos, or else no QOS. */
static void apply_accounts(struct accumulator *merged, const struct query *query,
			   bool names_partition, const struct fw_name *qos)
{
	for (size_t i = query->account_count; i--;) {
		const struct fw_entry *entry =
			names_partition ? query->partition_accounts[i] : query->accounts[i];

		apply_entry(merged, query, qos ? find_child(query, entry, qos) : entry,
			    names_partition);
	}
}

static void apply_lines_before_qos(struct accumulator *merged, const struct query *query)
{
	apply_settings(merged, query, query->index->defaults[FW_SELECTOR_PARTITION], false);
	apply_entry(merged, query, query->partition, true);
	apply_settings(merged, query, query->index->defaults[FW_SELECTOR_ACCOUNT], false);
	apply_accounts(merged, query, false, nullptr);
	apply_settings(merged, query, query->index->defaults[FW_SELECTOR_QOS], false);
}

static void apply_lines_from_qos(struct accumulator *merged, const struct query *query,
				 const struct fw_name *qos)
{
	apply_entry(merged, query, fw_find_entry(query->index, nullptr, qos), false);
	apply_accounts(merged, query, true, nullptr);
	apply_entry(merged, query, find_child(query, query->partition, qos), true);
	apply_accounts(merged, query, false, qos);
	apply_accounts(merged, query, true, qos);
}

static int compare_routes(const void *left, const void *right)
{
	return FW_COMPARE(((const struct fw_route *)left)->threshold,
			  ((const struct fw_route *)right)->threshold);
}

static void set_restrictions(struct fw_memory_rule *rule, const struct fw_settings *settings)
{
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++) {
		rule->min_memory[per] = fw_get_value(settings, FW_KEY_MIN_PER_NODE + per)->number;
		rule->max_memory[per] = fw_get_value(settings, FW_KEY_MAX_PER_NODE + per)->number;
	}
	rule->has_builtin_minimum = !settings->values[FW_KEY_MIN_PER_NODE];
	if (rule->has_builtin_minimum)
		rule->min_memory[FW_PER_NODE] = FW_BUILTIN_MIN_MEMORY;
	rule->zero_policy = (enum fw_zero_memory_policy)fw_get_value(settings, FW_KEY_ZERO)->number;
	rule->is_required = fw_get_value(settings, FW_KEY_REQUIRE)->number;
	for (; rule->route_count < settings->route_count; rule->route_count++)
		rule->routes[rule->route_count] = settings->routes[rule->route_count];
	qsort(rule->routes, rule->route_count, sizeof(*rule->routes), compare_routes);
}

static struct fw_memory_rule compute_qos_rule(struct accumulator merged, const struct query *query,
					      const struct fw_name *qos)
{
	const struct fw_settings *settings = &merged.settings;
	struct fw_memory_rule rule = { .zero_policy = FW_ZERO_IS_ALLOWED };
	enum fw_memory_scope per;

	apply_lines_from_qos(&merged, query, qos);
	per = fw_get_value(settings, FW_KEY_DEFAULT_PER_CPU)->number ? FW_PER_CPU : FW_PER_NODE;
	rule.default_memory =
		(struct fw_memory){ fw_get_value(settings, FW_KEY_DEFAULT_PER_NODE + per)->number,
				    per };
	rule.default_memory_per_gpu = fw_get_value(settings, FW_KEY_DEFAULT_PER_GPU)->number;
	rule.default_soft_limit = fw_get_value(settings, FW_KEY_DEFAULT_SOFT)->soft;
	rule.enforcement = get_enforcement(settings);
	if (!merged.is_exempt)
		set_restrictions(&rule, settings);
	return rule;
}

/* A job with several QOS may run under any of them. */
static void tighten_rule(struct fw_memory_rule *rule, const struct fw_memory_rule *other)
{
	if (other->min_memory[FW_PER_NODE] > rule->min_memory[FW_PER_NODE])
		rule->has_builtin_minimum = other->has_builtin_minimum;
	else if (other->min_memory[FW_PER_NODE] == rule->min_memory[FW_PER_NODE])
		rule->has_builtin_minimum &= other->has_builtin_minimum;
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++) {
		rule->min_memory[per] = fw_max(rule->min_memory[per], other->min_memory[per]);
		if (other->max_memory[per] &&
		    (!rule->max_memory[per] || other->max_memory[per] < rule->max_memory[per]))
			rule->max_memory[per] = other->max_memory[per];
	}
	if (other->zero_policy == FW_ZERO_IS_REFUSED || rule->zero_policy == FW_ZERO_IS_ALLOWED)
		rule->zero_policy = other->zero_policy;
	rule->is_required |= other->is_required;
	if (other->enforcement.action < rule->enforcement.action ||
	    (other->enforcement.action == rule->enforcement.action && !rule->enforcement.message))
		rule->enforcement = other->enforcement;
}

/* Returns the number of distinct names. An empty list gives one name, which no line has. */
static size_t parse_qos_list(const char *list, struct fw_name names[static FW_MAX_RULE_QOS])
{
	/* Slurm rejects a longer list, but only after the filters have run. */
	constexpr size_t max_list_bytes = 1024;
	size_t count = 0;

	if (list && strnlen(list, max_list_bytes + 1) > max_list_bytes)
		list = nullptr;
	for (struct fw_span text; count < FW_MAX_RULE_QOS && fw_read_list_item(&list, &text);) {
		size_t first = 0;

		names[count] = fw_hash_name(FW_SELECTOR_QOS, text);
		while (first < count && !fw_names_are_equal(&names[first], &names[count]))
			first++;
		count += first == count;
	}
	if (!count)
		names[count++] = fw_hash_name(FW_SELECTOR_QOS, fw_make_span(""));
	return count;
}

struct fw_memory_rule fw_get_memory_rule(const struct fw_config_index *index,
					 const struct fw_job *job, const char *partition,
					 bool is_partition_explicit)
{
	struct fw_name partition_name =
		fw_hash_name(FW_SELECTOR_PARTITION, fw_make_span(partition));
	struct query query = { .index = index,
			       .uid = job->owner.uid,
			       .is_partition_explicit = is_partition_explicit,
			       .partition = fw_find_entry(index, nullptr, &partition_name) };
	struct fw_name qos_names[FW_MAX_RULE_QOS];
	size_t qos_count = parse_qos_list(index->has_selector[FW_SELECTOR_QOS] ? job->qos : nullptr,
					  qos_names);
	struct accumulator merged = {};
	struct fw_memory_rule rule;

	if (index->has_selector[FW_SELECTOR_ACCOUNT])
		find_accounts(&query, job->owner.accounts);
	apply_lines_before_qos(&merged, &query);
	rule = compute_qos_rule(merged, &query, &qos_names[0]);
	merged.skips_routes = true;
	for (size_t i = 1; i < qos_count; i++) {
		struct fw_memory_rule other = compute_qos_rule(merged, &query, &qos_names[i]);

		tighten_rule(&rule, &other);
	}
	return rule;
}

struct fw_reservation_rule fw_get_reservation_rule(const struct fw_config_index *index,
						   const char *name)
{
	struct fw_settings settings;
	const struct fw_entry *entry;
	struct fw_name key;

	if (!index->has_selector[FW_SELECTOR_RESERVATION])
		return (struct fw_reservation_rule){};
	settings = *get_defaults(index, FW_SELECTOR_RESERVATION);
	key = fw_hash_name(FW_SELECTOR_RESERVATION, fw_make_span(name));
	entry = fw_find_entry(index, nullptr, &key);
	if (entry)
		fw_merge_values(&settings, entry->data);
	return (struct fw_reservation_rule){
		.enforcement = get_enforcement(&settings),
		.max_minutes = (uint32_t)fw_get_value(&settings, FW_KEY_MAX_TIME)->number,
		.max_nodes = (uint32_t)fw_get_value(&settings, FW_KEY_MAX_NODES)->number,
		.qos = fw_get_value(&settings, FW_KEY_ALLOW_QOS)->text,
	};
}

struct fw_ge_settings fw_get_grid_engine_settings(const struct fw_config_index *index)
{
	const struct fw_settings *settings = get_defaults(index, FW_SELECTOR_GRID_ENGINE);
	const struct fw_value *headroom = settings->values[FW_KEY_HEADROOM];

	return (struct fw_ge_settings){
		.headroom = headroom ? (uint32_t)headroom->number : FW_GE_DEFAULT_HEADROOM,
		.mpi = fw_get_value(settings, FW_KEY_MPI)->text,
		.threaded = fw_get_value(settings, FW_KEY_THREADED)->text,
	};
}

bool fw_is_sbatch_translated(const struct fw_config_index *index)
{
	const struct fw_value *value =
		get_defaults(index, FW_SELECTOR_GRID_ENGINE)->values[FW_KEY_SBATCH];

	return !value || value->number;
}

const char *fw_get_gpu_numa(const struct fw_config_index *index, const char *node_name)
{
	for (const struct fw_node_line *line = index->last_node_line; line; line = line->previous)
		if (fw_node_list_contains(line->nodes, node_name))
			return line->gpu_numa;
	return fw_get_value(get_defaults(index, FW_SELECTOR_NODE), FW_KEY_GPU_NUMA)->text;
}
