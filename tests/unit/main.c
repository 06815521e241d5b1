#include <stdlib.h>

#include "tests/unit/support.h"

uint32_t draw_random(uint64_t *state, uint32_t limit)
{
	*state = (*state * 6364136223846793005U) + 1442695040888963407U;
	return (uint32_t)(*state >> 33) % limit;
}

static Suite *suite;

void add_test_case(TCase *test_case)
{
	suite = suite ?: suite_create("common");
	tcase_set_timeout(test_case, 60);
	suite_add_tcase(suite, test_case);
}

int main(void)
{
	SRunner *runner = srunner_create(suite);
	int failure_count;

	srunner_run_all(runner, CK_NORMAL);
	failure_count = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failure_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
