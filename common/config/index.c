#include "common/config/index.h"

#include <ctype.h>

/* About one bucket for each entry of the largest file. */
static constexpr unsigned BUCKET_BITS = 17;

struct insertion {
	struct fw_config_index *index;
	struct fw_allocator allocator;
	const struct fw_config_line *line;
	struct fw_location location;
	struct fw_settings settings;
};

/* FNV-1a, without the bit that distinguishes the cases of ASCII letters. */
struct fw_name fw_hash_name(unsigned namespace_id, struct fw_span text)
{
	uint32_t hash = 2166136261U ^ namespace_id;

	for (size_t i = 0; i < text.length; i++)
		hash = (hash ^ ((unsigned char)text.start[i] | 0x20U)) * 16777619U;
	return (struct fw_name){ text, namespace_id, hash };
}

bool fw_names_are_equal(const struct fw_name *left, const struct fw_name *right)
{
	if (left->hash != right->hash || left->namespace_id != right->namespace_id)
		return false;
	if (left->namespace_id == FW_SELECTOR_RESERVATION ||
	    left->namespace_id == FW_NAMESPACE_USER)
		return fw_span_equals(left->text, right->text);
	return fw_span_equals_ignore_case(left->text, right->text);
}

static struct fw_entry **get_bucket(const struct fw_config_index *index,
				    const struct fw_entry *parent, const struct fw_name *name)
{
	uint64_t key = (uintptr_t)parent + ((uint64_t)name->hash << 24);

	return &index->buckets[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
}

static struct fw_entry *search_bucket(struct fw_entry *entry, const struct fw_entry *parent,
				      const struct fw_name *name)
{
	while (entry && (entry->parent != parent || !fw_names_are_equal(&entry->name, name)))
		entry = entry->next_in_bucket;
	return entry;
}

const struct fw_entry *fw_find_entry(const struct fw_config_index *index,
				     const struct fw_entry *parent, const struct fw_name *name)
{
	if (!index->buckets || (parent && !parent->has_children))
		return nullptr;
	return search_bucket(*get_bucket(index, parent, name), parent, name);
}

struct fw_entry *fw_insert_entry(struct fw_config_index *index, struct fw_allocator allocator,
				 struct fw_entry *parent, struct fw_name name)
{
	struct fw_entry **bucket;
	struct fw_entry *entry;

	if (!index->buckets)
		index->buckets =
			allocator.allocate(allocator.context, sizeof(void *) << BUCKET_BITS);
	bucket = get_bucket(index, parent, &name);
	entry = search_bucket(*bucket, parent, &name);
	if (entry)
		return entry;
	entry = allocator.allocate(allocator.context, sizeof(*entry));
	*entry = (struct fw_entry){ .name = name, .parent = parent, .next_in_bucket = *bucket };
	*bucket = entry;
	if (parent)
		parent->has_children = true;
	return entry;
}

static void *allocate(const struct insertion *insertion, size_t size)
{
	return insertion->allocator.allocate(insertion->allocator.context, size);
}

/* Returns the one copy of a partition's name, so that routes can compare addresses. */
static const char *intern_partition(const struct insertion *insertion, struct fw_span text)
{
	struct fw_config_index *index = insertion->index;
	struct fw_entry *entry =
		fw_insert_entry(index, insertion->allocator, nullptr,
				fw_hash_name(FW_NAMESPACE_PARTITION_REFERENCE, text));
	struct fw_partition_reference *reference = entry->data;
	char *name;

	if (reference)
		return reference->name;
	name = allocate(insertion, text.length + 1);
	for (size_t i = 0; i < text.length; i++)
		name[i] = (char)tolower((unsigned char)text.start[i]);
	reference = entry->data = allocate(insertion, sizeof(*reference));
	*reference = (struct fw_partition_reference){ name, insertion->location, nullptr };
	*(index->last_partition ? &index->last_partition->next : &index->first_partition) =
		reference;
	index->last_partition = reference;
	return name;
}

static void convert_line(struct insertion *insertion)
{
	const struct fw_config_line *line = insertion->line;
	struct fw_settings *settings = &insertion->settings;
	const char *target = line->values[FW_KEY_ROUTE_TO].text;

	for (enum fw_key key = 0; key < FW_KEY_COUNT; key++) {
		if (line->has_key[key]) {
			struct fw_value *value = allocate(insertion, sizeof(*value));

			*value = line->values[key];
			settings->values[key] = value;
		}
	}
	settings->clears_routes = line->has_key[FW_KEY_ROUTE_ABOVE] && !target;
	if (target)
		settings->routes[settings->route_count++] =
			(struct fw_route){ line->values[FW_KEY_ROUTE_ABOVE].number,
					   intern_partition(insertion, fw_make_span(target)) };
}

/* Returns settings, which is allocated if it is nullptr. */
static struct fw_settings *merge_line(const struct insertion *insertion,
				      struct fw_settings *settings)
{
	if (!settings)
		settings = allocate(insertion, sizeof(*settings));
	fw_merge_values(settings, &insertion->settings);
	fw_merge_routes(settings, &insertion->settings);
	return settings;
}

/* Stores the line below parent, for each combination of the names from selector onwards. */
/* NOLINTNEXTLINE(misc-no-recursion): one level for each selector. */
static void insert_combinations(const struct insertion *insertion, struct fw_entry *parent,
				enum fw_selector selector)
{
	struct fw_config_index *index = insertion->index;
	const struct fw_config_line *line = insertion->line;
	const char *list = nullptr;

	while (selector <= line->selector && !line->names[selector])
		selector++;
	if (selector <= line->selector)
		list = line->names[selector];
	else if (parent)
		parent->data = merge_line(insertion, parent->data);
	else
		index->defaults[line->selector] =
			merge_line(insertion, index->defaults[line->selector]);
	for (struct fw_span text; fw_read_list_item(&list, &text);) {
		if (selector == FW_SELECTOR_PARTITION)
			(void)intern_partition(insertion, text);
		insert_combinations(insertion,
				    fw_insert_entry(index, insertion->allocator, parent,
						    fw_hash_name(selector, text)),
				    selector + 1);
	}
}

static void insert_node_line(const struct insertion *insertion)
{
	const struct fw_config_line *line = insertion->line;
	struct fw_node_line *node_line = allocate(insertion, sizeof(*node_line));

	*node_line = (struct fw_node_line){ line->names[FW_SELECTOR_NODE],
					    line->values[FW_KEY_GPU_NUMA].text,
					    insertion->index->last_node_line };
	insertion->index->last_node_line = node_line;
}

void fw_index_line(struct fw_config_index *index, struct fw_allocator allocator,
		   const struct fw_config_line *line, struct fw_location location)
{
	struct insertion insertion = { index, allocator, line, location, {} };
	struct fw_node_soft_limit soft = line->values[FW_KEY_DEFAULT_SOFT].soft;

	if (!line->names[FW_SELECTOR_NODE]) {
		convert_line(&insertion);
		insert_combinations(&insertion, nullptr, 0);
	} else if (line->has_key[FW_KEY_GPU_NUMA]) {
		insert_node_line(&insertion);
	}
	for (enum fw_selector selector = 0; selector < FW_SELECTOR_COUNT; selector++)
		index->has_selector[selector] |= line->has_selector[selector];
	index->has_routes |= line->has_key[FW_KEY_ROUTE_TO];
	index->has_default_soft_limit |= soft.size || soft.percent;
	index->has_account_soft_limit |=
		line->has_key[FW_KEY_DEFAULT_SOFT] && line->has_selector[FW_SELECTOR_ACCOUNT];
	index->line_count++;
}
