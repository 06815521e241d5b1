#include "common/feasibility/constraint.h"
#include "tests/unit/support.h"

static const struct {
	const char *constraint;
	bool is_satisfied;
} constraints[] = {
	{ "a", true },	       { "c", false },	    { "aa", false },	   { "a&b", true },
	{ "a,c", false },      { "c|b", true },	    { "[c|d]", false },	   { "b&[c|a]", true },
	{ "(a|c)&d", false },  { "(c&d)|a", true }, { "c|a&d", false },	   { "a|c&d", true },
	{ "[c*1&d*2]", true }, { "c)", true },	    { "((((c))))", true }, { "(c", true },
};

START_TEST(excludes_node_only_on_proof)
{
	ck_assert(fw_may_satisfy_constraint("a,b", constraints[_i].constraint) ==
		  constraints[_i].is_satisfied);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("constraint");

	tcase_add_loop_test(tests, excludes_node_only_on_proof, 0, ARRAY_LENGTH(constraints));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
