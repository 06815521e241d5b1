#include "plugins/affinity/gpus.h"

#include "plugins/compat/cpu_masks.h"

struct locate_context {
	const struct node_topology *node;
	struct fw_gpu_locality *locality;
};

static int append_if_gpu(void *item, void *list)
{
	gres_state_t *gres = item;

	if (!xstrcmp(gres->gres_name, "gpu"))
		list_append(list, gres);
	return 0;
}

static int locate_device(void *item, void *context)
{
	const gres_device_t *device = item;
	const struct locate_context *locate = context;

	if (device->alloc)
		locate_gpu(locate->node, (uint32_t)device->index, device->path, locate->locality);
	return 0;
}

static int add_device_bit(void *item, void *bits)
{
	const gres_device_t *device = item;

	if (device->alloc && (uint32_t)device->index < FW_MAX_GPUS)
		*(uint64_t *)bits |= UINT64_C(1) << device->index;
	return 0;
}

static void visit_and_free(list_t *devices, ListForF visit, void *context)
{
	if (devices)
		(void)list_for_each(devices, visit, context);
	FREE_NULL_LIST(devices);
}

static list_t *list_step_devices(const struct step_gpus *gpus)
{
	return compat_is_job_level_step(gpus->step)
		       ? compat_list_job_devices(gpus->step, gpus->gres)
		       : compat_list_step_devices(gpus->step, gpus->gres);
}

/* Frees devices. */
static uint64_t get_allocated_bits(list_t *devices)
{
	uint64_t bits = 0;

	visit_and_free(devices, add_device_bit, &bits);
	return bits;
}

void init_step_gpus(struct step_gpus *gpus, stepd_step_rec_t *step)
{
	list_t *gres = compat_is_job_level_step(step) ? step->job_gres_list : step->step_gres_list;

	*gpus = (struct step_gpus){ .step = step, .gres = list_create(nullptr) };
	if (gres)
		(void)list_for_each(gres, append_if_gpu, gpus->gres);
}

void locate_step_gpus(struct step_gpus *gpus, const struct node_topology *node)
{
	visit_and_free(list_step_devices(gpus), locate_device,
		       &(struct locate_context){ node, &gpus->locality });
}

void free_step_gpus(struct step_gpus *gpus)
{
	FREE_NULL_LIST(gpus->gres);
	fw_free_gpu_locality(&gpus->locality);
}

/* Returns the rule for GPUs, of the rules for several GRES that + joins. */
static struct fw_span find_gpu_rule(const char *rules)
{
	const char *rule = xstrstr(rules, "gpu:");

	if (!rule)
		return fw_make_span(nullptr);
	rule += strlen("gpu:");
	return (struct fw_span){ rule, strcspn(rule, "+") };
}

/* Returns whether each task gets some of the step's GPUs, rather than all. */
static bool has_gpu_binding(const stepd_step_rec_t *step)
{
	struct fw_span rule = find_gpu_rule(step->tres_bind);

	return !compat_is_job_level_step(step) &&
	       ((rule.length && strncasecmp(rule.start, "none", strlen("none")) != 0) ||
		compat_get_accel_bind(step) & ACCEL_BIND_CLOSEST_GPU);
}

/* Returns the token with the comma that separates it from the rest, or an empty span. */
static struct fw_span find_verbose(const char *rules)
{
	struct fw_span rule = find_gpu_rule(rules);

	for (struct fw_span rest = rule, token; rest.length;) {
		bool has_more = fw_split_span(&rest, ',', &token);

		if (!fw_span_equals_string_ignore_case(token, "verbose"))
			continue;
		if (token.start > rule.start)
			return (struct fw_span){ token.start - 1, token.length + 1 };
		return (struct fw_span){ token.start, token.length + has_more };
	}
	return fw_make_span(nullptr);
}

/* A step of one task has lost its rules by now, but its launch message still has them. */
bool remove_gpu_verbose(stepd_step_rec_t *step)
{
	struct fw_span token = find_verbose(step->tres_bind);

	if (token.length) {
		char *start = &step->tres_bind[token.start - step->tres_bind];

		memmove(start, start + token.length, strlen(start + token.length) + 1);
	}
	return step->msg && find_verbose(step->msg->tres_bind).length;
}

uint64_t get_task_gpus(const struct step_gpus *gpus, uint32_t task, hwloc_const_bitmap_t mask)
{
	return get_allocated_bits(
		has_gpu_binding(gpus->step)
			? compat_list_bound_devices(gpus->step, gpus->gres, task, mask)
			: list_step_devices(gpus));
}

static void select_gpus(void *context, const hwloc_bitmap_t *masks, uint64_t *gpus_by_task)
{
	const struct step_gpus *gpus = context;

	compat_publish_masks(gpus->step, masks);
	for (uint32_t task = 0; task < gpus->step->node_tasks; task++)
		gpus_by_task[task] = get_task_gpus(gpus, task, masks[task]);
}

struct fw_step_gpus describe_step_gpus(struct step_gpus *gpus)
{
	return (struct fw_step_gpus){ &gpus->locality, get_allocated_bits(list_step_devices(gpus)),
				      has_gpu_binding(gpus->step) ? select_gpus : nullptr, gpus };
}
