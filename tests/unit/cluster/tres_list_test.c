#include "common/cluster/tres_list.h"
#include "tests/unit/support.h"

static const struct {
	const char *list;
	const char *tres;
	uint64_t total;
} totals[] = {
	{ "gpu:a100:2(S:0,1),gpu:v100:3(S:1),shard:8", "gpu", 5 },
	{ "gpu:a100:2(S:0,1),gpu:v100:3(S:1)", "gres/gpu:v100", 3 },
	{ "gpu:3090:4", "gres:gpu:3090:1", 4 },
	{ "gpu:1g.5gb", "gpu:1g.5gb", 1 },
	{ "bandwidth:lustre:no_consume:4G", "bandwidth:lustre", UINT64_C(4) << 30 },
	{ "cpu=8,gres/gpu=1", "gpu", 1 },
	{ "a:2;cad@server:3, ,", "cad@server", 3 },
	{ "x:99999999999999999999P,x:1", "x", UINT64_MAX },
	{ "(,:,=,gpu(", "gpus", 0 },
	{ nullptr, "gpu", 0 },
};

START_TEST(sums_counts_in_each_syntax)
{
	const char *text = totals[_i].tres;
	struct fw_tres_item tres;

	ck_assert(fw_parse_next_tres(&text, &tres));
	ck_assert_uint_eq(fw_sum_tres(totals[_i].list, &tres), totals[_i].total);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("tres_list");

	tcase_add_loop_test(tests, sums_counts_in_each_syntax, 0, ARRAY_LENGTH(totals));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
