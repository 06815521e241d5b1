#include <stdio.h>

#include "common/memory/node/recipients.h"
#include "tests/unit/support.h"

/* SigCgt of real programs on x86-64 Linux. */
static constexpr uint64_t BASH_MASK = 0x10000;
static constexpr uint64_t BASH_USR1_TRAP_MASK = 0x10200;
static constexpr uint64_t BASH_EXIT_TRAP_MASK = 0x43817ef9;
static constexpr uint64_t JAVA_MASK = 0x2000000101005ccd;
static constexpr uint64_t USR1_MASK = FW_SIGNAL_BIT(SIGUSR1);

static const struct {
	const char *executable;
	uint64_t caught_mask;
	bool gets_default;
	bool gets_named;
} programs[] = {
	{ "bash", BASH_MASK, false, true },
	{ "bash", BASH_USR1_TRAP_MASK, true, true },
	{ "bash", BASH_EXIT_TRAP_MASK, false, true },
	{ "zsh", 0x8010201, true, true },
	{ "ksh93", 0x8012200, true, true },
	{ "ksh93", 0x7fc3faf9, false, true },
	{ "java", JAVA_MASK, false, true },
	{ "java", JAVA_MASK | USR1_MASK, true, true },
	{ "ruby3.3", 0x142017e49, false, true },
	{ "node", 0x100004602, false, true },
	{ "R", 0x1e4a, false, true },
	{ "make", 0x1815201, false, true },
	{ "dd", USR1_MASK, false, true },
	{ "prte", 0x167cb7a33, false, false },
	{ "mpiexec.hydra", 0x16206, false, false },
	{ "srun", USR1_MASK, false, false },
};

START_TEST(the_default_signal_needs_a_handler_that_the_program_chose)
{
	struct fw_process process = { .pid = 2, .caught_mask = programs[_i].caught_mask };

	(void)snprintf(process.executable, sizeof(process.executable), "%s",
		       programs[_i].executable);
	fw_select_recipients(&process, 1);
	ck_assert_int_eq(process.signal, programs[_i].gets_default ? SIGUSR1 : 0);
	process.named_signal = SIGUSR1;
	fw_select_recipients(&process, 1);
	ck_assert_int_eq(process.signal, programs[_i].gets_named ? SIGUSR1 : 0);
}

/* The processes have the pids 1 to count. expected has a signal number for each, in that order. */
static void assert_recipients(struct fw_process *processes, size_t count, const int *expected)
{
	fw_select_recipients(processes, count);
	for (size_t i = 0; i < count; i++)
		ck_assert_int_eq(processes[i].signal, expected[processes[i].pid - 1]);
}

START_TEST(a_forked_worker_is_skipped_only_if_its_program_gets_the_signal)
{
	struct fw_process processes[] = {
		{ 4, 3, USR1_MASK, .is_forked = true },
		{ 3, 2, USR1_MASK, .is_forked = true },
		{ 2, 1, USR1_MASK, .is_forked = false },
		{ 1, 0, .caught_mask = BASH_USR1_TRAP_MASK },
		{ 5, 1, .caught_mask = 0 },
		{ 6, 5, USR1_MASK, .is_forked = true },
		{ 7, 99, USR1_MASK, .is_forked = true },
		{ 8, 1, .blocked_mask = USR1_MASK },
	};

	assert_recipients(processes, ARRAY_LENGTH(processes),
			  (int[]){ SIGUSR1, SIGUSR1, 0, 0, 0, SIGUSR1, SIGUSR1, 0 });
}

START_TEST(a_named_signal_goes_only_to_the_processes_that_handle_it_if_any_does)
{
	constexpr uint64_t job_control_mask =
		FW_SIGNAL_BIT(SIGTSTP) | FW_SIGNAL_BIT(SIGTTIN) | FW_SIGNAL_BIT(SIGTTOU);
	struct fw_process processes[] = {
		{ 1, 0, BASH_MASK, .named_signal = SIGUSR2 },
		{ 2, 1, .blocked_mask = FW_SIGNAL_BIT(SIGUSR2), .named_signal = SIGUSR2 },
		{ 3, 2, .is_forked = true, .named_signal = SIGUSR2 },
		{ 4, 0, BASH_EXIT_TRAP_MASK, .ignored_mask = job_control_mask,
		  .named_signal = SIGUSR2 },
		{ 5, 0, .named_signal = SIGTERM },
	};

	assert_recipients(processes, ARRAY_LENGTH(processes), (int[]){ 0, SIGUSR2, 0, 0, SIGTERM });
	processes[1].blocked_mask = 0;
	assert_recipients(processes, ARRAY_LENGTH(processes),
			  (int[]){ SIGUSR2, SIGUSR2, 0, 0, SIGTERM });
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("recipients");

	tcase_add_loop_test(tests, the_default_signal_needs_a_handler_that_the_program_chose, 0,
			    ARRAY_LENGTH(programs));
	tcase_add_test(tests, a_forked_worker_is_skipped_only_if_its_program_gets_the_signal);
	tcase_add_test(tests, a_named_signal_goes_only_to_the_processes_that_handle_it_if_any_does);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
