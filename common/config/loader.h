/*
 * Loads fairway.conf and its includes into an index, within limits that bound the time, the memory
 * and the number of errors for any input. An invalid line is reported once and ignored whole. The
 * caller supplies the files, the user database and the memory.
 */
#ifndef FAIRWAY_CONFIG_LOADER_H
#define FAIRWAY_CONFIG_LOADER_H

#include "common/config/index.h"

/* Except for the first two, each limit is on the total over all files. */
constexpr size_t FW_MAX_LINE_BYTES = 64 << 10;
constexpr size_t FW_MAX_INCLUDE_DEPTH = 16;
constexpr size_t FW_MAX_INCLUDES = 1024;
constexpr size_t FW_MAX_CONFIG_BYTES = 2 << 20;
constexpr uint64_t FW_MAX_COMBINATIONS = 65'536;
constexpr uint64_t FW_MAX_NODE_NAMES = 1'000'000;
constexpr size_t FW_MAX_EXEMPT_USERS = 1024;

/* path and text come from the allocator. */
struct fw_config_file {
	const char *path;
	char *text; /* size bytes and a terminating NUL */
	size_t size;
	dev_t device;
	ino_t inode;
};

enum fw_user_status : uint8_t {
	FW_USER_FOUND,
	FW_USER_UNKNOWN,
	FW_USER_TIMEOUT,
};

/* Each callback receives allocator.context. */
struct fw_config_host {
	struct fw_allocator allocator;
	/*
	 * including_path is nullptr for the main file. Always sets file->path. Returns false, with
	 * error, if the file cannot be read or has more than max_size bytes.
	 */
	bool (*read_file)(void *context, const char *name, const char *including_path,
			  size_t max_size, struct fw_config_file *file,
			  struct fw_string_buffer *error);
	/* Called once for each distinct name. If it is nullptr, no user is exempt. */
	enum fw_user_status (*find_user)(void *context, struct fw_span name, uid_t *uid);
	/* Called for the first max_reported_errors errors, and once more if there are others. */
	void (*report_error)(void *context, const struct fw_string_buffer *error);
	size_t max_reported_errors;
};

/* Adds the file called name to an empty index. Returns the number of errors, reported or not. */
[[nodiscard]] size_t fw_load_config(struct fw_config_index *index,
				    const struct fw_config_host *host, const char *name);

/* Appends "PATH:LINE: ", for the start of an error. */
void fw_format_location(struct fw_string_buffer *buffer, struct fw_location location);

#endif
