#include "plugins/config/config.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/config/loader.h"
#include "common/util/clock.h"

/* No user is looked up later than this after the start of a load. */
static constexpr time_t USER_LOOKUP_TIMEOUT_SECONDS = 5;

struct config_block {
	struct config_block *next;
	alignas(max_align_t) char data[];
};

struct load_context {
	struct config *config;
	struct config_options options;
	time_t user_lookup_deadline;
};

static void *allocate(void *context, size_t size)
{
	struct config *config = ((struct load_context *)context)->config;
	struct config_block *block = xmalloc(sizeof(*block) + size);

	block->next = config->blocks;
	config->blocks = block;
	return block->data;
}

/* Whether path is in the directory where slurmd or sackd caches a configless cluster's files. */
static bool is_in_config_cache(const char *path)
{
	return xstrstr(path, "/run/slurm") == path || xstrstr(path, "/conf-cache/");
}

/*
 * Slurm resolves a relative name in the directory of slurm.conf, and its older releases in that of
 * the including file. The second is the fallback. including_path is nullptr for fairway.conf, whose
 * fallback in a configless cluster is Slurm's default directory.
 */
static char *find_relative_file(const char *name, const char *including_path)
{
	char *path = get_extra_conf_path((char *)name);
	/* Slurm never puts fairway.conf in its cache, and systemd deletes a copy there. */
	const char *sibling = including_path
				      ?: is_in_config_cache(path) ? default_slurm_config_file
								  : nullptr;
	const char *last_slash = sibling ? strrchr(sibling, '/') : nullptr;

	if (last_slash && access(path, F_OK) && errno == ENOENT) {
		xfree(path);
		path = xstrdup_printf("%.*s/%s", (int)(last_slash - sibling), sibling, name);
	}
	return path;
}

static char *resolve_path(void *context, const char *name, const char *including_path)
{
	char *path = *name == '/' ? xstrdup(name) : find_relative_file(name, including_path);
	size_t size = strlen(path) + 1;
	char *copy = memcpy(allocate(context, size), path, size);

	xfree(path);
	return copy;
}

/* Reads at most file->size bytes, and sets file->size to their number. */
static bool read_contents(void *context, struct fw_config_file *file,
			  struct fw_string_buffer *error)
{
	/* O_NONBLOCK, in case the path has become a FIFO since it was checked. */
	int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	FILE *stream = descriptor < 0 ? nullptr : fdopen(descriptor, "r");
	bool is_read = false;

	if (stream) {
		file->text = allocate(context, file->size + 1);
		file->size = fread(file->text, 1, file->size, stream);
		is_read = !ferror(stream);
	}
	if (!is_read)
		fw_append_format(error, "%s", strerror(errno));
	if (stream)
		(void)fclose(stream);
	else if (descriptor >= 0)
		(void)close(descriptor);
	return is_read;
}

static bool read_file(void *context, const char *name, const char *including_path, size_t max_size,
		      struct fw_config_file *file, struct fw_string_buffer *error)
{
	struct stat status;

	file->path = resolve_path(context, name, including_path);
	if (stat(file->path, &status)) {
		fw_append_format(error, "%s", strerror(errno));
	} else if (!S_ISREG(status.st_mode)) {
		fw_append_format(error, "it is not a regular file");
	} else if ((uint64_t)status.st_size > max_size) {
		fw_append_format(error,
				 "its %jd bytes exceed the limit of %zu for all files together",
				 (intmax_t)status.st_size, FW_MAX_CONFIG_BYTES);
	} else {
		file->device = status.st_dev;
		file->inode = status.st_ino;
		file->size = (size_t)status.st_size;
		return read_contents(context, file, error);
	}
	return false;
}

static enum fw_user_status find_user(void *context, struct fw_span name, uid_t *uid)
{
	char *name_copy;
	int result;

	if ((time_t)fw_get_monotonic_seconds() >=
	    ((struct load_context *)context)->user_lookup_deadline)
		return FW_USER_TIMEOUT;
	name_copy = xstrndup(name.start, name.length);
	result = uid_from_string(name_copy, uid);
	xfree(name_copy);
	return result ? FW_USER_UNKNOWN : FW_USER_FOUND;
}

static void forward_error(void *context, const struct fw_string_buffer *message)
{
	const struct config_options *options = &((struct load_context *)context)->options;

	if (options->report_error)
		options->report_error(options->context, message);
}

void load_config_with_options(struct config *config, struct config_options options)
{
	struct load_context context = {
		config, options, (time_t)fw_get_monotonic_seconds() + USER_LOOKUP_TIMEOUT_SECONDS
	};
	struct fw_config_host host = { .allocator = { allocate, &context },
				       .read_file = read_file,
				       .find_user = options.skips_users ? nullptr : find_user,
				       .report_error = forward_error,
				       .max_reported_errors = options.max_reported_errors };
	struct stat status;

	*config = (struct config){};
	config->path = resolve_path(&context, CONFIG_FILE, nullptr);
	config->exists = !lstat(config->path, &status) || errno != ENOENT;
	if (!config->exists)
		return;
	config->has_errors = fw_load_config(&config->index, &host, CONFIG_FILE);
	config->rule_count = config->index.line_count;
	config->has_routes = config->index.has_routes;
}

static void log_error([[maybe_unused]] void *context, const struct fw_string_buffer *message)
{
	(void)error("%s", fw_get_string(message));
}

static void load_with_logging(struct config *config, bool skips_users)
{
	load_config_with_options(config, (struct config_options){
						 .report_error = log_error,
						 .max_reported_errors = CONFIG_MAX_LOGGED_ERRORS,
						 .skips_users = skips_users,
					 });
}

void load_config_with_logging(struct config *config)
{
	load_with_logging(config, false);
}

void load_config_without_users(struct config *config)
{
	load_with_logging(config, true);
}

void load_config_without_logging(struct config *config)
{
	load_config_with_options(config, (struct config_options){});
}

void free_config(struct config *config)
{
	while (config->blocks) {
		struct config_block *block = config->blocks;

		config->blocks = block->next;
		xfree(block);
	}
	*config = (struct config){};
}
