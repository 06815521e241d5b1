/*
 * Linked into the priority plugin with --wrap, this makes it sleep each time that it has released
 * Slurm's locks. Requests are then served between the lock holds of one cycle, which is otherwise
 * rare.
 */
#include "tests/cluster/support/entry_points.h"

#include <unistd.h>

void __wrap_unlock_slurmctld(slurmctld_lock_t locks)
{
	__real_unlock_slurmctld(locks);
	(void)usleep(60000);
}
