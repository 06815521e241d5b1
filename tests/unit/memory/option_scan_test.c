#include "common/memory/option_scan.h"
#include "tests/unit/support.h"

static const struct {
	const char *command_line;
	const char *variable;
	const char *script;
	bool lacks_unit;
} unit_cases[] = {
	{ "sbatch --mem=4 job", .lacks_unit = true },
	{ "sbatch --mem 4 job", .lacks_unit = true },
	{ "sbatch --mem=4M job", .script = "#SBATCH --mem=4\n" },
	{ "sbatch --mem=4096k job" },
	{ "sbatch --mem-per-cpu=4 --mem-bind=4 job" },
	{ "sbatch job", "4", .lacks_unit = true },
	{ "sbatch job", "4M", "#SBATCH --mem=4\n" },
	{ "sbatch job", .script = "#!/bin/sh\n#SBATCH -n1 --mem=\"4\"\n", .lacks_unit = true },
	{ "sbatch job", .script = "#SBATCH --mem=4mb\nprogram --mem=4\n" },
	{ nullptr },
};

START_TEST(a_size_lacks_its_unit_only_where_the_text_shows_it)
{
	struct fw_option_sources sources = { fw_make_span(unit_cases[_i].command_line),
					     fw_make_span(unit_cases[_i].variable),
					     fw_make_span(unit_cases[_i].script) };

	ck_assert(fw_lacks_unit(&sources, (struct fw_memory){ 4, FW_PER_NODE }) ==
		  unit_cases[_i].lacks_unit);
}

START_TEST(only_the_memory_options_of_srun_lines_count_for_steps)
{
	uint64_t amounts[FW_PER_COUNT] = {};

	fw_find_step_memory(
		fw_make_span("# srun --mem=9G\nprogram --mem=8G\nsrun -n1 \\\n --mem=2G a\nsrun "
			     "--mem 1G b\n"
			     "sbatch --mem=7G --wrap 'srun c'\n  srun --mem-per-cpu=$EACH d --mem"),
		amounts);
	ck_assert_uint_eq(amounts[FW_PER_NODE], 2048);
	ck_assert_uint_eq(amounts[FW_PER_CPU], UINT64_MAX);
	ck_assert_uint_eq(amounts[FW_PER_GPU], 0);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("memory_option_scan");

	tcase_add_loop_test(tests, a_size_lacks_its_unit_only_where_the_text_shows_it, 0,
			    ARRAY_LENGTH(unit_cases));
	tcase_add_test(tests, only_the_memory_options_of_srun_lines_count_for_steps);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
