/*
 * The unit tests of common/: one test case for each module, all in one program under the
 * sanitizers.
 */
#ifndef FAIRWAY_TESTS_UNIT_SUPPORT_H
#define FAIRWAY_TESTS_UNIT_SUPPORT_H

#include <check.h>
#include <stdint.h>

#define ARRAY_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The number of seeds for a property test. Check reports the seed of a failure as its loop index.
 */
#define SEED_COUNT 40

/* Adds the TCase that create_case returns to the program's suite. Use it once in each test file. */
#define REGISTER_TEST_CASE(create_case)                                                            \
	[[gnu::constructor]] static void register_##create_case(void)                              \
	{                                                                                          \
		add_test_case(create_case());                                                      \
	}

void add_test_case(TCase *test_case);

/* Returns a pseudo-random number below limit. The sequence depends only on the initial state. */
uint32_t draw_random(uint64_t *state, uint32_t limit);

#endif
