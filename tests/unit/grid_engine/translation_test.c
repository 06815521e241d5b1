#include "common/grid_engine/translation.h"
#include "tests/unit/support.h"

static const struct fw_ge_settings settings = { .headroom = 10 };

/* Each row has a script, and the sbatch options or the error that it gives. */
static const char *const cases[][2] = {
	{ "#$ -l mem_free=8G,h_vmem=6G", " --mem=8G" },
	{ "#$ -l h_vmem=1000M,s_vmem=1000M", " --mem=1100M --mem-soft=1000M" },
	{ "#$ -l h_vmem=1G,s_vmem=2000M", " --mem=2200M --mem-soft=2000M" },
	{ "#$ -l h_vmem=1G\r\nls\r\n#$ -l h_vmem=2G\r\n", " --mem=2G" },
	{ "#$ -l h_vmem=1G -l h_vmem=INFINITY", "" },
	{ "#$-l h_vmem=\"1G\" mf=3G -m be -pe 'mpi*' 2-", " --ntasks=2 --mem-per-cpu=3G" },
	{ "#$ -pe smp -8 -l 'h_vmem=1G, h_rt=::61'",
	  " --nodes=1 --ntasks=1 --cpus-per-task=1 --mem=1G --time=00:02:00" },
	{ "#$ -pe smp 1000 -l h_vmem=1.1m",
	  " --nodes=1 --ntasks=1 --cpus-per-task=1000 --mem=1050M" },
	{ "##$ -l h_vmem=1G\nls #$ -l h_vmem=1G\n#$ # -l h_vmem=1G\n#$X -l h_vmem=1G", "" },
	{ "#$ -l h_vmem", "h_vmem is \"\"; it must be a size such as 4G, 1.5G or 500M" },
	{ "#$ -l h_rt=1:30",
	  "h_rt is \"1:30\"; it must be seconds or hours:minutes:seconds, above 0" },
	{ "#$ -pe mpi 0",
	  "the number of slots is \"0\"; it must be a number from 1 to 1000000, or a range" },
	{ "#$ -pe smp 70000", "no node has 70000 CPUs for -pe smp" },
	{ "#$ -l", "-l needs a value" },
};

START_TEST(scripts_are_translated)
{
	FW_SCOPED_BUFFER struct fw_string_buffer actual = {};
	struct fw_ge_options options = {};
	struct fw_ge_translation translation;

	(void)fw_ge_parse_script(&options, fw_make_span(cases[_i][0]));
	if (fw_ge_translate(&options, &settings, &(struct fw_ge_job){}, &translation, &actual))
		fw_ge_format_sbatch_options(&actual, &translation.added);
	ck_assert_str_eq(fw_get_string(&actual), cases[_i][1]);
	fw_ge_free_options(&options);
}

START_TEST(invalid_directives_are_reported_and_the_rest_is_translated)
{
	FW_SCOPED_BUFFER struct fw_string_buffer notices = {};
	struct fw_ge_options options = {};
	struct fw_ge_translation translation;

	ck_assert(fw_ge_parse_header(&options,
				     fw_make_span("#$ -pe smp\n#$ -l h_vmem=4,h_rt=120\n")));
	fw_ge_translate_valid(&options, &settings, &(struct fw_ge_job){}, &translation, &notices);
	ck_assert_str_eq(fw_get_string(&notices),
			 "A #$ line is left out: -pe needs a name and a number of slots. Left out: "
			 "h_vmem is \"4\"; it must be at least 1M: a number alone is in bytes.");
	ck_assert_uint_eq(translation.added.minutes, 2);
	ck_assert(!translation.added.has_memory);
	fw_ge_free_options(&options);
}

START_TEST(every_sbatch_option_fits_in_the_list)
{
	struct fw_ge_sbatch_options list = fw_ge_list_sbatch_options(&(struct fw_ge_job){
		.nodes = 1,
		.tasks = 2,
		.cpus_per_task = 3,
		.minutes = 90,
		.memory = { 4096, FW_PER_CPU },
		.soft = { .node.size = 500, .task = 250 },
		.has_memory = true,
	});

	ck_assert_uint_eq(list.count, ARRAY_LENGTH(list.items));
	ck_assert_str_eq(list.items[3].name, "mem-per-cpu");
	ck_assert_str_eq(list.items[3].value.chars, "4G");
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("grid_engine_translation");

	tcase_add_loop_test(tests, scripts_are_translated, 0, ARRAY_LENGTH(cases));
	tcase_add_test(tests, invalid_directives_are_reported_and_the_rest_is_translated);
	tcase_add_test(tests, every_sbatch_option_fits_in_the_list);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
