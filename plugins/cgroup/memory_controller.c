#include "plugins/cgroup/memory_controller.h"

#include <fcntl.h>
#include <libcgroup.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <sys/xattr.h>

#include "common/util/saturating_math.h"
#include "plugins/compat/node.h"

#define CONTROLLER "memory"

/* The first is not accessible in a user namespace, and the second not before Linux 5.7. */
static const char *const xattr_prefixes[] = { "trusted.fairway.", "user.fairway." };

/* An array of these ends with a null key. */
struct counter {
	const char *key;
	uint64_t *sum;
};

struct process_walk {
	process_visitor *visit;
	void *context;
	struct memory_cgroup cgroup;
};

void init_memory_controller(struct memory_controller *controller)
{
	struct statfs filesystem;

	controller->is_v2 = !statfs(slurm_cgroup_conf.cgroup_mountpoint, &filesystem) &&
			    filesystem.f_type == CGROUP2_SUPER_MAGIC;
}

void free_memory_controller(struct memory_controller *controller)
{
	free(controller->mount_point);
	controller->mount_point = nullptr;
}

/* Converts a result of libcgroup to errno. */
static bool check_result(int result)
{
	if (result)
		errno = result == ECGOTHER ? cgroup_get_last_errno() : ENODATA;
	return !result;
}

static char *format_path(struct memory_cgroup cgroup, const char *name)
{
	return xstrdup_printf("%s%s/%s", cgroup.controller->mount_point, cgroup.path, name);
}

static bool has_file(struct memory_cgroup cgroup, const char *name)
{
	char *path = format_path(cgroup, name);
	bool exists = !access(path, F_OK);

	xfree(path);
	return exists;
}

/*
 * The kernel's path starts above the mount point where the mount shows a subtree, as in a
 * container. The longest suffix that exists is the path without the mount's root.
 */
struct memory_cgroup resolve_cgroup(struct memory_controller *controller, const char *kernel_path)
{
	struct memory_cgroup cgroup = { .controller = controller };

	if (!controller->mount_point &&
	    !check_result(
		    cgroup_init()
			    ?: cgroup_get_subsys_mount_point(CONTROLLER, &controller->mount_point)))
		return cgroup;
	for (const char *suffix = kernel_path; suffix; suffix = strchr(suffix + 1, '/')) {
		cgroup.path = xstrdup(suffix);
		if (has_file(cgroup, "memory.stat"))
			return cgroup;
		xfree(cgroup.path);
	}
	errno = ENOENT;
	return cgroup;
}

/* An empty file fails with ENODATA. */
static bool read_lines(struct memory_cgroup cgroup, char *name,
		       void (*parse)(char *line, void *context), void *context)
{
	void *file = nullptr;
	char line[128];
	int result =
		cgroup_read_value_begin(CONTROLLER, cgroup.path, name, &file, line, sizeof(line));

	for (int next = result; !next; next = cgroup_read_value_next(&file, line, sizeof(line)))
		parse(line, context);
	if (file)
		(void)cgroup_read_value_end(&file);
	return check_result(result);
}

static void parse_number(char *line, void *number)
{
	*(uint64_t *)number = strtoull(line, nullptr, 10);
}

static void parse_counter(char *line, void *counters)
{
	const char *key = strsep(&line, " ");

	for (const struct counter *counter = counters; line && counter->key; counter++)
		if (!strcmp(counter->key, key))
			*counter->sum += strtoull(line, nullptr, 10);
}

static bool read_total(struct memory_cgroup cgroup, uint64_t *total)
{
	return read_lines(cgroup,
			  cgroup.controller->is_v2 ? "memory.current" : "memory.usage_in_bytes",
			  parse_number, total);
}

/* A kernel that does not account for swap lacks these files. That of v1 includes the RAM. */
static bool read_swap(struct memory_cgroup cgroup, struct fw_memory_usage *usage)
{
	if (!read_lines(cgroup,
			cgroup.controller->is_v2 ? "memory.swap.current"
						 : "memory.memsw.usage_in_bytes",
			parse_number, &usage->swapped))
		return errno == ENOENT;
	if (!cgroup.controller->is_v2)
		usage->swapped = fw_saturating_sub(usage->swapped, usage->total);
	return true;
}

/* The lists of evictable file pages hold neither shared memory nor locked files. */
static bool read_statistics(struct memory_cgroup cgroup, struct fw_memory_usage *usage)
{
	uint64_t swap_cache = 0;
	uint64_t refaulted_pages = 0;
	struct counter v2_counters[] = { { "anon", &usage->resident },
					 { "shmem", &usage->resident },
					 { "active_file", &usage->cache },
					 { "inactive_file", &usage->cache },
					 { "slab_reclaimable", &usage->cache },
					 { "swapcached", &swap_cache },
					 { "workingset_refault_file", &refaulted_pages },
					 { "workingset_refault",
					   &refaulted_pages }, /* before Linux 5.9 */
					 {} };
	struct counter v1_counters[] = { { "total_rss", &usage->resident },
					 { "total_shmem", &usage->resident },
					 {} };

	if (!read_lines(cgroup, "memory.stat", parse_counter,
			cgroup.controller->is_v2 ? v2_counters : v1_counters))
		return false;
	usage->swapped = fw_saturating_sub(usage->swapped, swap_cache);
	usage->refaulted = refaulted_pages * (uint64_t)getpagesize();
	/* cgroup v1 does not say which kernel memory is reclaimable. */
	if (!cgroup.controller->is_v2)
		usage->cache = fw_saturating_sub(usage->total, usage->resident);
	return true;
}

bool read_memory_usage(struct memory_cgroup cgroup, uint64_t safe_level,
		       struct fw_memory_usage *usage, bool *has_statistics)
{
	uint64_t later_total = 0;

	*usage = (struct fw_memory_usage){};
	if (!read_total(cgroup, &usage->total) || !read_swap(cgroup, usage))
		return false;
	*has_statistics = usage->total + usage->swapped > safe_level;
	if (!*has_statistics) {
		usage->resident = usage->total;
		return true;
	}
	if (!read_statistics(cgroup, usage) || !read_total(cgroup, &later_total))
		return false;
	/* Cache that was freed between the reads would otherwise count as unreclaimable. */
	usage->total = MIN(usage->total, later_total);
	return true;
}

uint64_t read_peak_memory(struct memory_cgroup cgroup)
{
	uint64_t peak = 0;

	if (cgroup.path)
		(void)read_lines(cgroup,
				 cgroup.controller->is_v2 ? "memory.peak"
							  : "memory.max_usage_in_bytes",
				 parse_number, &peak);
	return peak;
}

uint64_t read_oom_kill_count(struct memory_cgroup cgroup)
{
	uint64_t count = 0;

	if (cgroup.path)
		(void)read_lines(cgroup,
				 cgroup.controller->is_v2 ? "memory.events" : "memory.oom_control",
				 parse_counter, (struct counter[]){ { "oom_kill", &count }, {} });
	return count;
}

int open_cgroup_file(struct memory_cgroup cgroup, const char *name, int flags)
{
	char *path = format_path(cgroup, name);
	int descriptor = open(path, flags | O_CLOEXEC);

	xfree(path);
	return descriptor;
}

static bool access_xattr(struct memory_cgroup cgroup, const char *name, uint64_t *value,
			 bool is_write)
{
	char *path = format_path(cgroup, "");
	bool is_done = false;

	for (size_t i = 0; !is_done && i < ARRAY_SIZE(xattr_prefixes); i++) {
		char *key = xstrdup_printf("%s%s", xattr_prefixes[i], name);

		is_done = is_write ? !setxattr(path, key, value, sizeof(*value), 0)
				   : getxattr(path, key, value, sizeof(*value)) == sizeof(*value);
		xfree(key);
	}
	xfree(path);
	return is_done;
}

uint64_t read_cgroup_xattr(struct memory_cgroup cgroup, const char *name)
{
	uint64_t value;

	return access_xattr(cgroup, name, &value, false) ? value : 0;
}

bool write_cgroup_xattr(struct memory_cgroup cgroup, const char *name, uint64_t value)
{
	return access_xattr(cgroup, name, &value, true);
}

static void parse_pid(char *line, void *context)
{
	const struct process_walk *walk = context;
	pid_t pid = (pid_t)strtol(line, nullptr, 10);

	if (pid > 0)
		walk->visit(pid, walk->cgroup, walk->context);
}

/* cgroup_get_procs never returns if the cgroup is removed while it reads. */
bool visit_cgroup_processes(struct memory_cgroup cgroup, process_visitor *visit, void *context)
{
	struct cgroup_file_info entry;
	void *iterator = nullptr;
	int depth;
	int result = cgroup_walk_tree_begin(CONTROLLER, cgroup.path, 0, &iterator, &entry, &depth);
	int error_number = check_result(result) ? 0 : errno;

	for (; !result; result = cgroup_walk_tree_next(0, &iterator, &entry, depth)) {
		struct process_walk walk = { visit, context, cgroup };

		if (entry.type != CGROUP_FILE_TYPE_DIR)
			continue;
		walk.cgroup.path = (char *)entry.full_path + strlen(cgroup.controller->mount_point);
		if (!read_lines(walk.cgroup, "cgroup.procs", parse_pid, &walk) &&
		    errno != ENODATA && errno != ENOENT && errno != ENODEV)
			error_number = errno;
	}
	if (iterator)
		(void)cgroup_walk_tree_end(&iterator);
	errno = error_number;
	return !error_number;
}
