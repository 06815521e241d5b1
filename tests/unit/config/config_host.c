#include "tests/unit/config/config_host.h"

#include <stdlib.h>
#include <string.h>

struct test_block {
	struct test_block *next;
	alignas(max_align_t) char data[];
};

static void *allocate(void *context, size_t size)
{
	struct test_config *config = context;
	struct test_block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		abort();
	block->next = config->blocks;
	config->blocks = block;
	config->allocated_bytes += size;
	return block->data;
}

static char *copy_text(struct test_config *config, struct fw_span text)
{
	return memcpy(allocate(config, text.length + 1), text.start, text.length);
}

static bool read_file(void *context, const char *name, [[maybe_unused]] const char *including_path,
		      size_t max_size, struct fw_config_file *file, struct fw_string_buffer *error)
{
	struct test_config *config = context;
	uint64_t index;

	file->path = copy_text(config, fw_make_span(name));
	if (!fw_parse_unsigned(fw_make_span(name), config->file_count - 1, &index)) {
		fw_append_format(error, "no such file");
		return false;
	}
	if (config->files[index].length > max_size) {
		fw_append_format(error, "too large");
		return false;
	}
	file->text = copy_text(config, config->files[index]);
	file->size = config->files[index].length;
	file->inode = index;
	return true;
}

static enum fw_user_status find_user(void *context, struct fw_span name, uid_t *uid)
{
	uint64_t number;

	((struct test_config *)context)->lookup_count++;
	if (fw_span_equals_string(name, "slow"))
		return FW_USER_TIMEOUT;
	if (!fw_skip_prefix(&name, "u") || !fw_parse_unsigned(name, INT32_MAX, &number))
		return FW_USER_UNKNOWN;
	*uid = (uid_t)number;
	return FW_USER_FOUND;
}

static void record_error(void *context, const struct fw_string_buffer *error)
{
	struct test_config *config = context;

	if (config->reported_count > MAX_TEST_ERRORS)
		abort();
	fw_append_format(&config->errors[config->reported_count++], "%s", fw_get_string(error));
}

void load_test_files(struct test_config *config, const struct fw_span *files, size_t file_count)
{
	struct fw_config_host host = {
		{ allocate, config }, read_file, find_user, record_error, MAX_TEST_ERRORS
	};

	*config = (struct test_config){ .files = files, .file_count = file_count };
	config->error_count = fw_load_config(&config->index, &host, "0");
	config->files = nullptr;
}

void load_test_config(struct test_config *config, const char *text)
{
	struct fw_span file = fw_make_span(text);

	load_test_files(config, &file, 1);
}

void free_test_config(struct test_config *config)
{
	while (config->blocks) {
		struct test_block *block = config->blocks;

		config->blocks = block->next;
		free(block);
	}
	for (size_t i = 0; i < config->reported_count; i++)
		fw_free_buffer(&config->errors[i]);
}
