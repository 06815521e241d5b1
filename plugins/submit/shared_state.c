#include "plugins/submit/shared_state.h"

#include <dlfcn.h>
#include <string.h>

static thread_local int64_t remaining_time;
static struct update_state update_state;

/* Both are nullptr in the first filter. */
static void *first_library;
static struct shared_state (*export_first_state)(void);

static struct shared_state get_own_state(void)
{
	return (struct shared_state){ &remaining_time, &update_state };
}

struct shared_state fairway_export_state(void)
{
	return get_own_state();
}

/* Slurm loads the plugins in the order of the list, and each library's soname is its file name. */
static void attach_to_filter(struct fw_span name)
{
	char *file = xstrdup_printf("job_submit_%.*s.so", (int)name.length, name.start);

	first_library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
	export_first_state = first_library ? dlsym(first_library, "fairway_export_state") : nullptr;
	if (!export_first_state)
		detach_shared_state();
	xfree(file);
}

void attach_shared_state(void)
{
	const char *names = slurm_conf.job_submit_plugins;

	for (struct fw_span name; !first_library && fw_read_list_item(&names, &name);) {
		(void)fw_skip_prefix(&name, "job_submit/");
		if (fw_span_equals_string(name, plugin_type + strlen("job_submit/")))
			return;
		attach_to_filter(name);
	}
}

void detach_shared_state(void)
{
	if (first_library)
		(void)dlclose(first_library);
	first_library = nullptr;
	export_first_state = nullptr;
}

struct shared_state get_shared_state(void)
{
	return export_first_state ? export_first_state() : get_own_state();
}

bool is_first_filter(void)
{
	return !first_library;
}
