#include "plugins/submit/live_config.h"

#include <pthread.h>
#include <sys/stat.h>

#include "common/util/value_format.h"
#include "plugins/submit/filter.h"
#include "plugins/submit/shared_state.h"

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

static struct {
	struct config config;
	time_t slurm_update_time; /* slurm_conf.last_update at the load */
	time_t load_time;
	struct stat file_status;
} live;

/* All zeros if there is no file. */
static struct stat read_file_status(const char *path)
{
	struct stat status;

	return stat(path, &status) ? (struct stat){} : status;
}

static bool has_file_changed(void)
{
	struct stat status = read_file_status(live.config.path);

	return status.st_ino != live.file_status.st_ino ||
	       status.st_size != live.file_status.st_size ||
	       status.st_ctim.tv_sec != live.file_status.st_ctim.tv_sec ||
	       status.st_ctim.tv_nsec != live.file_status.st_ctim.tv_nsec;
}

static void record_load(void)
{
	live.slurm_update_time = slurm_conf.last_update;
	live.load_time = time(nullptr);
	live.file_status = read_file_status(live.config.path);
}

void load_live_config(void)
{
	const struct config *config = &live.config;

	(is_first_filter() ? load_config_with_logging : load_config_without_logging)(&live.config);
	record_load();
	if (config->exists)
		log_plain_info("%s: read %zu rule%s from %s", plugin_type, config->rule_count,
			       fw_get_plural_suffix(config->rule_count), config->path);
	else
		log_plain_info("%s: there is no %s, so no site rules apply", plugin_type,
			       config->path);
}

void unload_live_config(void)
{
	free_config(&live.config);
	clear_filter_caches();
}

/*
 * slurm_conf.last_update is in seconds, so it misses a reconfigure within the second of the load.
 */
static bool is_stale(void)
{
	return slurm_conf.last_update != live.slurm_update_time ||
	       (slurm_conf.last_update >= live.load_time &&
		(time(nullptr) > live.load_time || has_file_changed()));
}

/*
 * slurm_conf.last_update also changes at startup and for scontrol setdebug. If fairway.conf is
 * unchanged, nothing is logged again.
 */
static void reload_live_config(void)
{
	size_t rule_count = live.config.rule_count;
	bool had_errors = live.config.has_errors;
	bool has_changed = has_file_changed();

	unload_live_config();
	if (!has_changed) {
		load_config_without_logging(&live.config);
		record_load();
		if (live.config.rule_count == rule_count && live.config.has_errors == had_errors)
			return;
		free_config(&live.config);
	}
	load_live_config();
}

const struct config *acquire_live_config(void)
{
	(void)pthread_rwlock_rdlock(&lock);
	if (!is_stale())
		return &live.config;
	(void)pthread_rwlock_unlock(&lock);
	(void)pthread_rwlock_wrlock(&lock);
	if (is_stale())
		reload_live_config();
	(void)pthread_rwlock_unlock(&lock);
	(void)pthread_rwlock_rdlock(&lock);
	return &live.config;
}

void release_live_config(void)
{
	(void)pthread_rwlock_unlock(&lock);
}
