#include "common/cluster/suggestion.h"

#include <inttypes.h>

#include "common/cluster/tres_list.h"
#include "common/util/memory_size.h"
#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

/* sbatch's name, then scontrol's. */
static const char *const option_names[][2] = {
	[FW_OPTION_MEMORY_PER_NODE] = { "--mem", "MinMemoryNode" },
	[FW_OPTION_MEMORY_PER_CPU] = { "--mem-per-cpu", "MinMemoryCPU" },
	[FW_OPTION_MEMORY_PER_GPU] = { "--mem-per-gpu", "MemPerTres" },
	[FW_OPTION_NODES] = { "--nodes", "NumNodes" },
	[FW_OPTION_TASKS] = { "--ntasks", "NumTasks" },
	[FW_OPTION_CPUS_PER_TASK] = { "--cpus-per-task", "CPUsPerTask" },
	[FW_OPTION_TASKS_PER_NODE] = { "--ntasks-per-node", "TasksPerNode" },
	[FW_OPTION_TMP_DISK] = { "--tmp", "MinTmpDiskNode" },
	[FW_OPTION_TIME] = { "--time", "TimeLimit" },
	[FW_OPTION_BEGIN] = { "--begin", "StartTime" },
	[FW_OPTION_DEADLINE] = { "--deadline", "Deadline" },
	[FW_OPTION_QOS] = { "--qos", "QOS" },
	[FW_OPTION_ACCOUNT] = { "--account", "Account" },
	[FW_OPTION_RESERVATION] = { "--reservation", "ReservationName" },
	[FW_OPTION_PARTITION] = { "--partition", "Partition" },
	[FW_OPTION_LICENSES] = { "--licenses", "Licenses" },
	[FW_OPTION_NODELIST] = { "--nodelist", "ReqNodeList" },
	[FW_OPTION_EXCLUDE] = { "--exclude", "ExcNodeList" },
	[FW_OPTION_CONSTRAINT] = { "--constraint", "Features" },
	[FW_OPTION_EXCLUSIVE] = { "--exclusive", "OverSubscribe=NO" },
	[FW_OPTION_GRES] = { "--gres", "Gres" },
};
static_assert(sizeof(option_names) / sizeof(*option_names) == FW_OPTION_COUNT);

/* sbatch derives the CPU counts, and with no --nodes the node count, from the other options. */
static void resize_request(struct fw_request *request, enum fw_option option, uint32_t count)
{
	uint64_t derived_cpus =
		fw_max(request->cpus_per_task, 1) * fw_max(request->tasks_per_node, 1);

	if (request->cpus_per_node <= derived_cpus)
		request->cpus_per_node = 0;
	request->cpus = 0;
	if (option == FW_OPTION_NODES)
		request->min_nodes = request->max_nodes = count;
	else if (option == FW_OPTION_TASKS)
		request->tasks = count;
	else if (option == FW_OPTION_CPUS_PER_TASK)
		request->cpus_per_task = count;
	else
		request->tasks_per_node = count;
	if (request->tasks && request->min_nodes > request->tasks)
		request->min_nodes = request->max_nodes = request->tasks;
}

static void set_memory(struct fw_job *job, enum fw_option option, uint64_t amount)
{
	job->has_memory_request = true;
	job->request.memory_per_node = option == FW_OPTION_MEMORY_PER_NODE ? amount : 0;
	job->request.memory_per_cpu = option == FW_OPTION_MEMORY_PER_CPU ? amount : 0;
	job->request.memory_per_gpu = option == FW_OPTION_MEMORY_PER_GPU ? amount : 0;
}

void fw_apply_suggestion(struct fw_job *job, const struct fw_suggestion *suggestion)
{
	uint32_t count = (uint32_t)fw_min(suggestion->number, UINT32_MAX);

	switch (suggestion->option) {
	case FW_OPTION_MEMORY_PER_NODE:
	case FW_OPTION_MEMORY_PER_CPU:
	case FW_OPTION_MEMORY_PER_GPU:
		set_memory(job, suggestion->option, suggestion->number);
		break;
	case FW_OPTION_NODES:
	case FW_OPTION_TASKS:
	case FW_OPTION_CPUS_PER_TASK:
	case FW_OPTION_TASKS_PER_NODE:
		resize_request(&job->request, suggestion->option, count);
		break;
	case FW_OPTION_TMP_DISK:
		job->request.tmp_disk = count;
		break;
	case FW_OPTION_TIME:
		job->minutes = count;
		break;
	case FW_OPTION_DEADLINE:
		job->deadline = (time_t)suggestion->number;
		break;
	case FW_OPTION_QOS:
		job->qos = suggestion->qos.chars;
		break;
	case FW_OPTION_ACCOUNT:
		job->owner.accounts = suggestion->name;
		break;
	case FW_OPTION_RESERVATION:
		job->reservations = suggestion->name;
		break;
	case FW_OPTION_PARTITION:
		job->partitions = suggestion->name;
		break;
	case FW_OPTION_LICENSES:
		/* The suggested count is known to be available. */
		job->licenses = nullptr;
		break;
	case FW_OPTION_EXCLUSIVE:
		job->request.exclusive = true;
		break;
	default:
	}
}

void fw_add_suggested_partition(struct fw_suggested_partitions *partitions,
				const struct fw_partition *partition,
				const struct fw_admission *admission)
{
	if (admission->has_partition_association && partitions->count)
		return;
	partitions->items[partitions->count++] = partition;
	partitions->is_complete = admission->has_partition_association ||
				  partitions->count == FW_MAX_SUGGESTED_PARTITIONS;
}

const char *fw_get_option_name(enum fw_option option, bool is_update)
{
	return option_names[option][is_update];
}

/* scontrol accepts sizes in MiB, with no unit. */
static void format_size(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			const struct fw_suggestion *suggestion, bool is_update)
{
	if (!is_update)
		fw_append_format(buffer, "%s", fw_format_mib(suggestion->number).chars);
	else if (suggestion->option == FW_OPTION_MEMORY_PER_GPU)
		fw_append_format(buffer, "%s:%" PRIu64, cluster->gpu_tres, suggestion->number);
	else
		fw_append_format(buffer, "%" PRIu64, suggestion->number);
}

void fw_format_option(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
		      const struct fw_suggestion *suggestion, bool is_update)
{
	enum fw_option option = suggestion->option;
	const char *names = option == FW_OPTION_QOS ? suggestion->qos.chars : suggestion->name;
	struct fw_tres_item license;
	struct fw_span name;

	fw_append_format(buffer, "%s", fw_get_option_name(option, is_update));
	if (option == FW_OPTION_EXCLUSIVE)
		return;
	fw_append_format(buffer, "=");
	if (option <= FW_OPTION_MEMORY_PER_GPU || option == FW_OPTION_TMP_DISK)
		format_size(buffer, cluster, suggestion, is_update);
	else if (option == FW_OPTION_TIME)
		fw_append_format(buffer, "%s",
				 fw_format_duration((int64_t)suggestion->number * 60).chars);
	else if (option == FW_OPTION_DEADLINE)
		fw_append_format(buffer, "%s",
				 fw_format_timestamp((time_t)suggestion->number).chars);
	else if (option == FW_OPTION_LICENSES && fw_parse_next_tres(&names, &license))
		fw_append_format(buffer, "%.*s:%" PRIu64, FW_QUOTE(license.name),
				 suggestion->number);
	else if (fw_read_list_item(&names, &name))
		fw_append_format(buffer, "%.*s", (int)name.length, name.start);
	else
		fw_append_format(buffer, "%" PRIu64, suggestion->number);
}

void fw_format_suggestion(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			  const struct fw_suggestion *suggestion, bool is_update)
{
	const char *name = fw_get_option_name(suggestion->option, is_update);

	switch (suggestion->form) {
	case FW_SET_VALUE:
		fw_append_format(buffer, "Use ");
		fw_format_option(buffer, cluster, suggestion, is_update);
		break;
	case FW_CHANGE_VALUE:
		fw_append_format(buffer, "Change %s", name);
		break;
	case FW_RAISE_VALUE:
		fw_append_format(buffer, "Allow more %s", name);
		break;
	case FW_LOWER_VALUE:
		fw_append_format(buffer, "Use %s %s",
				 suggestion->option == FW_OPTION_BEGIN ? "an earlier" : "fewer",
				 name);
		break;
	case FW_OMIT_OPTION:
		fw_append_format(buffer, is_update ? "Submit a new job without %s" : "Leave out %s",
				 fw_get_option_name(suggestion->option, false));
		break;
	default:
		fw_append_format(buffer, "Ask for at most %" PRIu64 "%s", suggestion->number,
				 suggestion->form == FW_LIMIT_PER_NODE ? " on each node" : "");
	}
}

void fw_format_suggested_partitions(struct fw_string_buffer *buffer,
				    const struct fw_suggested_partitions *partitions,
				    bool is_update)
{
	fw_append_format(buffer, "%s", fw_get_option_name(FW_OPTION_PARTITION, is_update));
	for (size_t i = 0; i < partitions->count; i++)
		fw_append_format(buffer, "%s%s", i ? "," : "=", partitions->items[i]->name);
}
