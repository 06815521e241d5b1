#include "common/util/nearest_name.h"
#include "tests/unit/support.h"

START_TEST(the_first_candidate_with_the_smallest_distance_wins)
{
	struct fw_name_search search = { .target = fw_make_span("clas") };

	ck_assert(fw_update_nearest_name(&search, "maintenance"));
	ck_assert(fw_update_nearest_name(&search, "class"));
	ck_assert(!fw_update_nearest_name(&search, "clash"));
	ck_assert(!fw_update_nearest_name(&search, "course"));
	ck_assert_str_eq(search.nearest, "class");
	ck_assert_uint_eq(search.distance, 1);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("nearest_name");

	tcase_add_test(tests, the_first_candidate_with_the_smallest_distance_wins);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
