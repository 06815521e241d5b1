#include "plugins/affinity/topology_cache.h"

#include <pthread.h>
#include <stdio.h>

#include "plugins/compat/node.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct node_topology cached;
static time_t discovery_time; /* or 0 */

static char *create_cache_path(const char *suffix)
{
	return xstrdup_printf("%s/fairway_topology.xml%s", conf->spooldir, suffix);
}

static void export_topology(void)
{
	char *temp_path = create_cache_path(".new");
	char *path = create_cache_path("");

	if (hwloc_topology_export_xml(cached.hwloc, temp_path, 0) || rename(temp_path, path)) {
		(void)error("%s: cannot write %s: %m", plugin_type, path);
		(void)unlink(temp_path);
		(void)unlink(path);
	}
	xfree(temp_path);
	xfree(path);
}

const struct fw_topology *lock_topology(struct fw_string_buffer *error)
{
	(void)pthread_mutex_lock(&mutex);
	if (slurm_conf.last_update >= discovery_time) {
		time_t now = time(nullptr);

		discovery_time = discover_topology(&cached, conf->node_name, error) ? now : 0;
		if (discovery_time)
			export_topology();
	}
	return discovery_time ? &cached.topology : nullptr;
}

void unlock_topology(void)
{
	(void)pthread_mutex_unlock(&mutex);
}

/* The export is missing if the spool directory was full, or slurmd runs an older plugin. */
const struct node_topology *get_cached_topology(void)
{
	char *path = create_cache_path("");
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (!cached.hwloc && !import_topology(&cached, path) &&
	    !discover_topology(&cached, conf->node_name, &message))
		(void)error("%s: %s", plugin_type, fw_get_string(&message));
	xfree(path);
	return cached.hwloc ? &cached : nullptr;
}
