#include "common/memory/node/recipients.h"

#include <stdlib.h>

#include "common/util/saturating_math.h"
#include "common/util/span.h"

/* These forward signals to the programs that they start. */
static const char LAUNCHERS[] =
	"srun,salloc,slurmstepd,"
	"mpirun,mpiexec,prte,prted,prterun,orterun,orted,mpirun_rsh,mpispawn,"
	"mpiexec.hydra,hydra_pmi_proxy,hydra_bstrap_proxy,pmi_proxy,"
	"starter,starter-suid,tini,dumb-init,catatonit,timeout";

/*
 * These always catch the default signal, for a purpose of their own: Node.js opens its debugger, R
 * and Erlang exit, make turns on its debug output, and dd prints statistics.
 */
static const char RESERVING_PROGRAMS[] = "node,nodejs,R,rsession,beam.smp,make,gmake,dd";

static constexpr uint64_t JOB_CONTROL_MASK =
	FW_SIGNAL_BIT(SIGTSTP) | FW_SIGNAL_BIT(SIGTTIN) | FW_SIGNAL_BIT(SIGTTOU);

static bool is_eligible(const struct fw_process *process)
{
	bool is_interactive_shell = (process->ignored_mask & JOB_CONTROL_MASK) == JOB_CONTROL_MASK;

	return !is_interactive_shell &&
	       !fw_list_contains(LAUNCHERS, fw_make_span(process->executable));
}

/*
 * bash and ksh with an EXIT trap, Go and Ruby catch every terminating signal, and most of them then
 * exit. SIGVTALRM identifies them: crash handlers, as in Java and Fortran, do not catch it.
 */
static bool has_requested_default(const struct fw_process *process)
{
	return process->caught_mask & FW_SIGNAL_BIT(FW_DEFAULT_SOFT_SIGNAL) &&
	       !(process->caught_mask & FW_SIGNAL_BIT(SIGVTALRM)) &&
	       !fw_list_contains(RESERVING_PROGRAMS, fw_make_span(process->executable));
}

/* Returns the bit of the process's named signal if it catches or blocks that, or else 0. */
static uint64_t get_handled_bit(const struct fw_process *process)
{
	return process->named_signal ? (process->caught_mask | process->blocked_mask) &
					       FW_SIGNAL_BIT(process->named_signal)
				     : 0;
}

/* handled_mask has the named signals that any eligible process handles. */
static int select_signal(const struct fw_process *process, uint64_t handled_mask)
{
	if (!is_eligible(process))
		return 0;
	if (!process->named_signal)
		return has_requested_default(process) ? FW_DEFAULT_SOFT_SIGNAL : 0;
	return get_handled_bit(process) || !(handled_mask & FW_SIGNAL_BIT(process->named_signal))
		       ? process->named_signal
		       : 0;
}

static int compare_pids(const void *left, const void *right)
{
	return FW_COMPARE(((const struct fw_process *)left)->pid,
			  ((const struct fw_process *)right)->pid);
}

/* The depth is bounded, since pids that were reused during the listing can form a cycle. */
static bool has_signalled_ancestor(const struct fw_process *process,
				   const struct fw_process *processes, size_t count)
{
	for (size_t depth = 0; depth < count && process->is_forked; depth++) {
		process = bsearch(&(struct fw_process){ .pid = process->parent_pid }, processes,
				  count, sizeof(*processes), compare_pids);
		if (!process || process->signal)
			return process;
	}
	return false;
}

void fw_select_recipients(struct fw_process *processes, size_t count)
{
	uint64_t handled_mask = 0;

	if (!count)
		return;
	qsort(processes, count, sizeof(*processes), compare_pids);
	for (size_t i = 0; i < count; i++)
		if (is_eligible(&processes[i]))
			handled_mask |= get_handled_bit(&processes[i]);
	for (size_t i = 0; i < count; i++)
		processes[i].signal = select_signal(&processes[i], handled_mask);
	for (size_t i = 0; i < count; i++)
		if (processes[i].signal && has_signalled_ancestor(&processes[i], processes, count))
			processes[i].signal = 0;
}
