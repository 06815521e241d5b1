#include "plugins/affinity/memory_policy.h"

#include <errno.h>
#include <numaif.h>
#include <stdio.h>

#include "plugins/affinity/masks.h"
#include "plugins/affinity/topology_cache.h"
#include "plugins/compat/cpu_masks.h"
#include "plugins/config/bind_options.h"

/* The line is that of task/affinity, for the scripts that parse it. */
static void report_policy(const stepd_step_rec_t *step, const struct fw_memory_request *request,
			  hwloc_const_bitmap_t nodes)
{
	static const char *const modes[] = { "NONE", "LOC", "RANK", "MAP", "MASK" };
	static_assert(ARRAY_SIZE(modes) == FW_MEMORY_MASK + 1);
	char *mask = format_short_mask(nodes);

	(void)fprintf(stderr, "mem-bind%s%s - %s, task %2d %2d [%d]: mask 0x%s%s\n",
		      request->mode && request->is_preference ? " PREFER " : "=",
		      modes[request->mode], step->node_name, step->envtp->procid,
		      step->envtp->localid, getpid(), mask, request->mode ? " set" : "");
	xfree(mask);
}

/* A kernel without NUMA lacks the call, and has one node only. */
static bool apply_policy(const struct fw_memory_request *request, hwloc_const_bitmap_t nodes)
{
	size_t size;
	FW_SCOPED_ARRAY unsigned long *mask = create_kernel_mask(nodes, &size);

	return !hwloc_bitmap_iszero(nodes) &&
	       (!set_mempolicy(request->is_preference ? MPOL_PREFERRED : MPOL_BIND, mask,
			       (size * CHAR_BIT) + 1) ||
		errno == ENOSYS);
}

bool set_memory_policy(const stepd_step_rec_t *step)
{
	struct fw_memory_request request = read_memory_request(
		step->mem_bind_type, step->mem_bind, (uint32_t)step->cpus * conf->threads);
	const struct node_topology *node = step->mem_bind_type ? get_cached_topology() : nullptr;
	FW_SCOPED_SET hwloc_bitmap_t cpus = get_cpu_affinity(0);
	FW_SCOPED_SET hwloc_bitmap_t nodes = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (!node)
		return true;
	if (!fw_get_memory_nodes(&node->topology, &request, (uint32_t)step->envtp->localid, cpus,
				 nodes, &message)) {
		(void)error("%s", fw_get_string(&message));
		return false;
	}
	if (request.mode && !apply_policy(&request, nodes))
		(void)dprintf(
			STDERR_FILENO,
			"slurmstepd: --mem-bind gives task %d no NUMA node with usable memory "
			"on %s, so it keeps the default policy.\n",
			step->envtp->procid, step->node_name);
	else if (step->mem_bind_type & MEM_BIND_VERBOSE)
		report_policy(step, &request, nodes);
	return true;
}
