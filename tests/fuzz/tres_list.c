/*
 * The input is a list of GRES, TRES or licenses.
 */
#include <inttypes.h>
#include <string.h>

#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"
#include "common/util/string_buffer.h"
#include "tests/fuzz/targets.h"

static void check_count(const char *input)
{
	FW_SCOPED_BUFFER struct fw_string_buffer formatted = {};
	uint64_t count;
	uint64_t reparsed;

	if (!fw_parse_tres_count(fw_make_span(input), &count))
		return;
	fw_append_format(&formatted, "%" PRIu64, count);
	REQUIRE(fw_parse_tres_count(fw_make_span(fw_get_string(&formatted)), &reparsed) &&
		reparsed == count);
}

static bool is_within(struct fw_span span, const char *start, const char *end)
{
	return start <= span.start && span.start + span.length <= end;
}

void fuzz_tres_list(const char *input)
{
	const char *end = input + strlen(input);
	const char *list = input;
	struct fw_tres_item last = {};
	uint64_t gpu_count = 0;

	check_count(input);
	for (struct fw_tres_item item; fw_parse_next_tres(&list, &item); last = item) {
		REQUIRE(list <= end && item.name.length && is_within(item.name, input, list));
		REQUIRE(!last.name.length || last.name.start < item.name.start);
		REQUIRE(!item.type.length || is_within(item.type, item.name.start, list));
		if (fw_span_equals_string(item.name, "gpu"))
			gpu_count = fw_saturating_add(gpu_count, item.count);
	}
	REQUIRE(fw_sum_gpus(input) == gpu_count);
	if (last.name.length) {
		uint64_t total_of_type = fw_sum_tres(input, &last);

		last.type.length = 0;
		REQUIRE(last.count <= total_of_type && total_of_type <= fw_sum_tres(input, &last));
	}
}
