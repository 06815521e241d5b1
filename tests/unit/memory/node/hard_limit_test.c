#include "common/memory/node/hard_limit.h"
#include "tests/unit/support.h"

/* Amounts are in MiB. */
static const struct {
	bool constrains_ram;
	uint64_t allocation;
	uint64_t ram;
	uint64_t with_swap;
} limit_cases[] = {
	{ true, 200, 300, 400 }, { true, 10, 30, 35 },	   { true, 700, 800, 900 },
	{ true, 0, 800, 900 },	 { false, 200, 300, 300 },
};

START_TEST(hard_limits_follow_cgroup_conf)
{
	struct fw_cgroup_config config = {
		1000 * FW_MIB, limit_cases[_i].constrains_ram, 150, 50, 80, 10, 30 * FW_MIB
	};
	struct fw_cgroup_limits limits =
		fw_compute_cgroup_limits(&config, limit_cases[_i].allocation * FW_MIB);

	ck_assert_uint_eq(limits.ram / FW_MIB, limit_cases[_i].ram);
	ck_assert_uint_eq(limits.with_swap / FW_MIB, limit_cases[_i].with_swap);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("hard_limit");

	tcase_add_loop_test(tests, hard_limits_follow_cgroup_conf, 0, ARRAY_LENGTH(limit_cases));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
