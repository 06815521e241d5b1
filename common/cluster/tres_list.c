#include "common/cluster/tres_list.h"

#include <ctype.h>
#include <string.h>

#include "common/util/saturating_math.h"

bool fw_parse_tres_count(struct fw_span field, uint64_t *count)
{
	static const char units[] = "kmgtp";
	const char *unit = nullptr;

	if (field.length)
		unit = strchr(units, tolower((unsigned char)field.start[field.length - 1]));
	field.length -= unit != nullptr;
	if (!fw_parse_unsigned(field, UINT64_MAX, count))
		return false;
	if (unit)
		*count = fw_saturating_mul(*count, UINT64_C(1) << (10 * (unit - units + 1)));
	return true;
}

static struct fw_span consume_field(struct fw_span *rest)
{
	struct fw_span field = { rest->start, 0 };

	while (field.length < rest->length && !strchr(":=", field.start[field.length]))
		field.length++;
	*rest = (struct fw_span){ rest->start + field.length, rest->length - field.length };
	if (rest->length)
		*rest = (struct fw_span){ rest->start + 1, rest->length - 1 };
	return field;
}

static struct fw_tres_item parse_item(struct fw_span rest)
{
	struct fw_tres_item item = { .count = 1 };

	item.is_gres = fw_skip_prefix(&rest, "gres/") || fw_skip_prefix(&rest, "gres:");
	item.name = consume_field(&rest);
	while (rest.length) {
		struct fw_span field = consume_field(&rest);

		if ((rest.length || !fw_parse_tres_count(field, &item.count)) &&
		    !fw_span_equals_string(field, "no_consume"))
			item.type = field;
	}
	return item;
}

bool fw_parse_next_tres(const char **list, struct fw_tres_item *item)
{
	while (*list && **list) {
		const char *end = *list + strcspn(*list, ",;(");

		*item = parse_item(fw_make_trimmed_span(*list, end));
		if (*end == '(')
			end += strcspn(end, ")");
		*list = *end ? end + 1 : end;
		if (item->name.length)
			return true;
	}
	return false;
}

uint64_t fw_sum_tres(const char *list, const struct fw_tres_item *tres)
{
	uint64_t total = 0;

	for (struct fw_tres_item item; fw_parse_next_tres(&list, &item);)
		if (fw_span_equals(item.name, tres->name) &&
		    (!tres->type.length || fw_span_equals(item.type, tres->type)))
			total = fw_saturating_add(total, item.count);
	return total;
}

uint64_t fw_sum_gpus(const char *list)
{
	return fw_sum_tres(list, &(struct fw_tres_item){ .name = { "gpu", strlen("gpu") } });
}
