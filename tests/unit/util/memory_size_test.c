#include "common/util/memory_size.h"
#include "tests/unit/support.h"

static const struct {
	const char *text;
	uint64_t mib;
	uint64_t grid_engine_bytes;
} sizes[] = {
	{ "512", 512, 512 },
	{ "4G", 4096, 4294967296 },
	{ "4g", 4096, 4000000000 },
	{ "1.5G", 1536, 1610612736 },
	{ " 2 gb ", 2048, 2000000000 },
	{ "2gib", 2048, 2147483648 },
	{ ".5m", 1, 500000 },
	{ "1025K", 2, 1049600 },
	{ "1.T", 1048576, 1099511627776 },
	{ "0", 0, 0 },
};

START_TEST(sizes_parse_in_slurm_and_grid_engine_syntax)
{
	uint64_t size;

	ck_assert(fw_parse_mib(fw_make_span(sizes[_i].text), &size));
	ck_assert_uint_eq(size, sizes[_i].mib);
	ck_assert(fw_parse_grid_engine_bytes(fw_make_span(sizes[_i].text), &size));
	ck_assert_uint_eq(size, sizes[_i].grid_engine_bytes);
}

static const char *const invalid_sizes[] = { "",
					     "G",
					     ".",
					     "-1",
					     "1e3",
					     "4X",
					     "4GG",
					     "1,5G",
					     "99999999999T",
					     "99999999999999999999999",
					     "000000000000000000000000000000001",
					     "100%",
					     "0%",
					     "1.5%" };

START_TEST(invalid_sizes_are_rejected)
{
	ck_assert(!fw_parse_mib(fw_make_span(invalid_sizes[_i]), &(uint64_t){}));
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("memory_size");

	tcase_add_loop_test(tests, sizes_parse_in_slurm_and_grid_engine_syntax, 0,
			    ARRAY_LENGTH(sizes));
	tcase_add_loop_test(tests, invalid_sizes_are_rejected, 0, ARRAY_LENGTH(invalid_sizes));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
