#include "common/grid_engine/translation.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

#define MPI_NAMES "openmpi,mpi,orte"
#define THREADED_NAMES "smp,threaded,omp,shm"

/* The largest --cpus-per-task: the two higher 16-bit values mean unset and unlimited. */
static constexpr uint32_t MAX_THREADS = 65533;

enum parallel_style : uint8_t {
	STYLE_SERIAL,
	STYLE_MPI,
	STYLE_THREADED,
	STYLE_UNKNOWN
};

/* Ignores a trailing *, which matches a family of parallel environments. */
static enum parallel_style get_parallel_style(struct fw_span name,
					      const struct fw_ge_settings *settings)
{
	if (!name.length)
		return STYLE_SERIAL;
	name.length -= name.start[name.length - 1] == '*';
	if (fw_list_contains_ignore_case(settings->mpi, name))
		return STYLE_MPI;
	if (fw_list_contains_ignore_case(settings->threaded, name) ||
	    fw_list_contains_ignore_case(THREADED_NAMES, name))
		return STYLE_THREADED;
	return fw_list_contains_ignore_case(MPI_NAMES, name) ? STYLE_MPI : STYLE_UNKNOWN;
}

static void format_unknown_environment(struct fw_string_buffer *buffer, struct fw_span name,
				       const struct fw_ge_settings *settings)
{
	fw_append_format(buffer, "-pe %.*s is unknown; the parallel environments are " MPI_NAMES,
			 FW_QUOTE(name));
	if (settings->mpi)
		fw_append_format(buffer, ",%.200s", settings->mpi);
	fw_append_format(buffer, " for MPI and " THREADED_NAMES);
	if (settings->threaded)
		fw_append_format(buffer, ",%.200s", settings->threaded);
	fw_append_format(buffer, " for threads");
}

static void add_slots(struct fw_ge_translation *translation, enum parallel_style style,
		      const struct fw_ge_job *specified)
{
	struct fw_ge_job *added = &translation->added;

	if (style == STYLE_MPI && specified->tasks)
		translation->slots = specified->tasks;
	else if (style == STYLE_MPI)
		added->tasks = translation->slots;
	if (style != STYLE_THREADED)
		return;
	if (specified->cpus_per_task)
		translation->slots = specified->cpus_per_task;
	else
		added->cpus_per_task = translation->slots;
	if (!specified->tasks && !specified->nodes)
		added->tasks = added->nodes = 1;
}

/* Computes the hard and soft limits, in MiB, of a task that has that many slots. */
static void compute_task_limits(const struct fw_ge_options *options,
				const struct fw_ge_settings *settings, uint64_t slots,
				uint64_t *hard_limit, uint64_t *soft_limit)
{
	*soft_limit = fw_divide_up(fw_saturating_mul(options->s_vmem, slots), FW_MIB);
	*hard_limit = fw_divide_up(
		fw_saturating_mul(fw_max(options->mem_free, options->h_vmem), slots), FW_MIB);
	if (*soft_limit && *hard_limit <= *soft_limit)
		*hard_limit = *soft_limit +
			      fw_max(fw_divide_up(*soft_limit * settings->headroom, 100), 1);
}

static void add_memory(struct fw_ge_translation *translation, enum parallel_style style,
		       const struct fw_ge_options *options, const struct fw_ge_settings *settings,
		       const struct fw_ge_job *specified)
{
	struct fw_ge_job *added = &translation->added;
	uint64_t hard_limit;
	uint64_t soft_limit;

	compute_task_limits(options, settings, style == STYLE_THREADED ? translation->slots : 1,
			    &hard_limit, &soft_limit);
	added->has_memory = hard_limit && !specified->has_memory;
	added->has_soft = soft_limit && !specified->has_soft;
	if (added->has_memory && style == STYLE_MPI)
		added->memory = (struct fw_memory){
			fw_divide_up(hard_limit, fw_max(specified->cpus_per_task, 1)), FW_PER_CPU
		};
	else if (added->has_memory)
		added->memory = (struct fw_memory){ hard_limit, FW_PER_NODE };
	if (added->has_soft)
		*(style == STYLE_MPI ? &added->soft.task : &added->soft.node.size) = soft_limit;
}

bool fw_ge_translate(const struct fw_ge_options *options, const struct fw_ge_settings *settings,
		     const struct fw_ge_job *specified, struct fw_ge_translation *translation,
		     struct fw_string_buffer *error)
{
	enum parallel_style style = get_parallel_style(options->parallel_environment, settings);

	*translation =
		(struct fw_ge_translation){ .slots = style == STYLE_SERIAL ? 1 : options->slots };
	if (options->error.length) {
		fw_append_format(error, "%s", fw_get_string(&options->error));
	} else if (style == STYLE_UNKNOWN) {
		format_unknown_environment(error, options->parallel_environment, settings);
	} else if (style == STYLE_THREADED && options->slots > MAX_THREADS) {
		fw_append_format(error, "no node has %u CPUs for -pe %.*s", options->slots,
				 FW_QUOTE(options->parallel_environment));
	} else {
		add_slots(translation, style, specified);
		add_memory(translation, style, options, settings, specified);
		translation->added.minutes = specified->minutes ? 0 : options->minutes;
		return true;
	}
	return false;
}

static void remove_parallel_environment(struct fw_ge_options *options,
					const struct fw_string_buffer *cause,
					struct fw_string_buffer *notices)
{
	bool has_sizes = options->mem_free || options->s_vmem || options->h_vmem;

	fw_append_sentence(notices, "-pe %.*s %.*s is left out%s: %s.",
			   FW_QUOTE(options->parallel_environment),
			   FW_QUOTE(options->invalid_values[FW_GE_SLOTS].value),
			   has_sizes ? ", with the memory for its slots" : "",
			   fw_get_string(cause));
	options->parallel_environment = (struct fw_span){};
	options->mem_free = options->s_vmem = options->h_vmem = 0;
}

void fw_ge_translate_valid(struct fw_ge_options *options, const struct fw_ge_settings *settings,
			   const struct fw_ge_job *specified, struct fw_ge_translation *translation,
			   struct fw_string_buffer *notices)
{
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	if (options->error.length)
		fw_append_sentence(notices, "A #$ line is left out: %s.",
				   fw_get_string(&options->error));
	fw_free_buffer(&options->error);
	for (enum fw_ge_setting setting = 0; setting < FW_GE_SLOTS; setting++) {
		if (!options->invalid_values[setting].expected)
			continue;
		fw_append_sentence(notices, "Left out: ");
		fw_ge_format_invalid_value(notices, &options->invalid_values[setting]);
		fw_append_format(notices, ".");
	}
	if (options->invalid_values[FW_GE_SLOTS].expected)
		fw_ge_format_invalid_value(&cause, &options->invalid_values[FW_GE_SLOTS]);
	else if (fw_ge_translate(options, settings, specified, translation, &cause))
		return;
	remove_parallel_environment(options, &cause, notices);
	(void)fw_ge_translate(options, settings, specified, translation, &cause);
}

static struct fw_short_string format_count(uint32_t count)
{
	struct fw_short_string digits;

	(void)snprintf(digits.chars, sizeof(digits.chars), "%" PRIu32, count);
	return digits;
}

static void add_sbatch_option(struct fw_ge_sbatch_options *list, const char *name,
			      struct fw_short_string value)
{
	list->items[list->count++] = (struct fw_ge_sbatch_option){ name, value };
}

struct fw_ge_sbatch_options fw_ge_list_sbatch_options(const struct fw_ge_job *job)
{
	struct fw_ge_sbatch_options list = {};

	if (job->nodes)
		add_sbatch_option(&list, "nodes", format_count(job->nodes));
	if (job->tasks)
		add_sbatch_option(&list, "ntasks", format_count(job->tasks));
	if (job->cpus_per_task)
		add_sbatch_option(&list, "cpus-per-task", format_count(job->cpus_per_task));
	if (job->has_memory)
		add_sbatch_option(&list, job->memory.per == FW_PER_CPU ? "mem-per-cpu" : "mem",
				  fw_format_mib(job->memory.amount));
	if (job->soft.node.size)
		add_sbatch_option(&list, "mem-soft", fw_format_mib(job->soft.node.size));
	if (job->soft.task)
		add_sbatch_option(&list, "mem-soft-per-task", fw_format_mib(job->soft.task));
	if (job->minutes)
		add_sbatch_option(&list, "time", fw_format_duration((int64_t)job->minutes * 60));
	return list;
}

void fw_ge_format_sbatch_options(struct fw_string_buffer *buffer, const struct fw_ge_job *job)
{
	struct fw_ge_sbatch_options list = fw_ge_list_sbatch_options(job);

	for (size_t i = 0; i < list.count; i++)
		fw_append_format(buffer, " --%s=%s", list.items[i].name, list.items[i].value.chars);
}
