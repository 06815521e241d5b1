#include "common/bind/messages.h"

#include "common/util/value_format.h"

bool fw_is_remote(const struct fw_gpu_locality *locality, hwloc_const_bitmap_t mask, uint64_t gpus)
{
	FW_SCOPED_SET hwloc_bitmap_t local_cpus = fw_get_local_cpus(locality, gpus);

	return !hwloc_bitmap_iszero(local_cpus) && !hwloc_bitmap_intersects(mask, local_cpus);
}

static void append_members(struct fw_string_buffer *message, const char *noun,
			   hwloc_const_bitmap_t set)
{
	fw_append_format(message, "%s%s %s", noun, fw_get_plural_suffix(fw_count_members(set)),
			 fw_format_ranges(set).chars);
}

void fw_format_task_location(struct fw_string_buffer *message, const struct fw_step *step,
			     const struct fw_gpu_locality *locality, hwloc_const_bitmap_t mask,
			     uint64_t gpus)
{
	FW_SCOPED_SET hwloc_bitmap_t local_cpus = fw_get_local_cpus(locality, gpus);
	FW_SCOPED_SET hwloc_bitmap_t task_nodes = fw_get_groups(step->topology, FW_NUMA, mask);
	FW_SCOPED_SET hwloc_bitmap_t gpu_nodes = fw_get_groups(step->topology, FW_NUMA, local_cpus);
	FW_SCOPED_SET hwloc_bitmap_t gpu_indexes = fw_create_set_from_bits(gpus);

	append_members(message, "CPU", mask);
	append_members(message, ", NUMA node", task_nodes);
	if (gpus)
		append_members(message, ", GPU", gpu_indexes);
	if (!fw_is_remote(locality, mask, gpus))
		return;
	append_members(message, " (remote: on NUMA node", gpu_nodes);
	fw_append_format(message, "%s)",
			 hwloc_bitmap_intersects(step->cpus, local_cpus)
				 ? ""
				 : ", where Slurm gave this step no core");
}
