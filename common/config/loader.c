#include "common/config/loader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/config/syntax.h"

struct open_file {
	struct fw_config_file file;
	struct fw_line_reader reader;
};

struct user {
	enum fw_user_status status;
	uid_t uid;
};

struct loader {
	struct fw_config_index *index;
	const struct fw_config_host *host;
	struct open_file stack[FW_MAX_INCLUDE_DEPTH + 1];
	size_t depth;
	struct fw_location location;
	size_t byte_count;
	size_t include_count;
	uint64_t combination_count;
	uint64_t node_count;
	size_t user_count;
	size_t error_count;
};

void fw_format_location(struct fw_string_buffer *buffer, struct fw_location location)
{
	fw_append_format(buffer, "%.250s", location.path);
	if (location.line_number)
		fw_append_format(buffer, ":%zu", location.line_number);
	fw_append_format(buffer, ": ");
}

static void report_error(struct loader *loader, const struct fw_string_buffer *cause,
			 const char *consequence)
{
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (++loader->error_count > loader->host->max_reported_errors)
		return;
	fw_format_location(&error, loader->location);
	fw_append_format(&error, "%s. %s", fw_get_string(cause), consequence);
	loader->host->report_error(loader->host->allocator.context, &error);
}

static void *allocate(const struct loader *loader, size_t size)
{
	return loader->host->allocator.allocate(loader->host->allocator.context, size);
}

static bool validate_file(const struct loader *loader, const struct fw_config_file *file,
			  struct fw_string_buffer *error)
{
	for (size_t i = 0; i < loader->depth; i++) {
		if (loader->stack[i].file.device == file->device &&
		    loader->stack[i].file.inode == file->inode) {
			fw_append_format(error, "the file includes itself");
			return false;
		}
	}
	if (memchr(file->text, '\0', file->size)) {
		fw_append_format(error, "the file has a NUL byte; it must be ASCII or UTF-8 text");
		return false;
	}
	return true;
}

static bool push_file(struct loader *loader, const char *name, struct fw_string_buffer *error)
{
	const struct fw_config_host *host = loader->host;
	struct fw_config_file file = {};
	bool is_read = host->read_file(host->allocator.context, name, loader->location.path,
				       FW_MAX_CONFIG_BYTES - loader->byte_count, &file, error);

	if (!loader->depth)
		loader->location.path = file.path;
	if (!is_read)
		return false;
	loader->byte_count += file.size;
	if (!validate_file(loader, &file, error))
		return false;
	loader->stack[loader->depth++] =
		(struct open_file){ file, fw_create_line_reader(file.text) };
	return true;
}

static bool include_file(struct loader *loader, const char *name, struct fw_string_buffer *error)
{
	fw_append_format(error, "cannot include \"%.200s\": ", name);
	if (!*name || strpbrk(name, " \t"))
		fw_append_format(error, "Include takes one path without spaces");
	else if (loader->depth > FW_MAX_INCLUDE_DEPTH)
		fw_append_format(error, "includes are nested more than %zu deep",
				 FW_MAX_INCLUDE_DEPTH);
	else if (++loader->include_count > FW_MAX_INCLUDES)
		fw_append_format(error, "there are more than %zu Include lines", FW_MAX_INCLUDES);
	else
		return push_file(loader, name, error);
	return false;
}

/* An upper bound: a new name that is repeated within list counts each time. */
static size_t count_new_users(const struct loader *loader, const char *list)
{
	size_t count = 0;

	for (struct fw_span text; fw_read_list_item(&list, &text);) {
		struct fw_name name = fw_hash_name(FW_NAMESPACE_USER, text);

		count += !fw_find_entry(loader->index, nullptr, &name);
	}
	return count;
}

static const struct user *find_user(struct loader *loader, struct fw_span name)
{
	const struct fw_config_host *host = loader->host;
	struct fw_entry *entry = fw_insert_entry(loader->index, host->allocator, nullptr,
						 fw_hash_name(FW_NAMESPACE_USER, name));
	struct user *user = entry->data;

	if (!user) {
		user = entry->data = allocate(loader, sizeof(*user));
		user->status = host->find_user(host->allocator.context, name, &user->uid);
		loader->user_count++;
	}
	return user;
}

static void append_user_error(struct fw_string_buffer *error, struct fw_span name,
			      enum fw_user_status status)
{
	/* Bounds the error for a long list: later names are omitted. */
	constexpr size_t max_length = 300;

	if (error->length < max_length)
		fw_append_format(error, "%s\"%.*s\" %s", error->length ? ", " : "in ExemptUsers, ",
				 FW_QUOTE(name),
				 status == FW_USER_UNKNOWN
					 ? "is unknown on this host"
					 : "was skipped after a timeout of the user database");
}

/* An unknown user does not invalidate the line: deleting an account must not remove a limit. */
static void resolve_users(struct loader *loader, struct fw_value *value)
{
	const char *list = value->text;
	uid_t *uids = allocate(loader, ((strlen(list) / 2) + 1) * sizeof(*uids));
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	for (struct fw_span name; fw_read_list_item(&list, &name);) {
		const struct user *user = find_user(loader, name);

		if (user->status == FW_USER_FOUND)
			uids[value->number++] = user->uid;
		else
			append_user_error(&error, name, user->status);
	}
	qsort(uids, value->number, sizeof(*uids), fw_compare_uids);
	value->uids = uids;
	if (error.length)
		report_error(loader, &error, "The rest of the line applies.");
}

static bool check_limits(const struct loader *loader, const struct fw_config_line *line,
			 struct fw_string_buffer *error)
{
	if (line->node_count > FW_MAX_NODE_NAMES - loader->node_count)
		fw_append_format(error, "the Node lines name more than %" PRIu64 " nodes in total",
				 FW_MAX_NODE_NAMES);
	else if (line->combination_count > FW_MAX_COMBINATIONS - loader->combination_count)
		fw_append_format(error,
				 "the lines select more than %" PRIu64
				 " combinations of names in total",
				 FW_MAX_COMBINATIONS);
	else if (count_new_users(loader, line->values[FW_KEY_EXEMPT_USERS].text) >
		 FW_MAX_EXEMPT_USERS - loader->user_count)
		fw_append_format(error, "the ExemptUsers lists name more than %zu users in total",
				 FW_MAX_EXEMPT_USERS);
	else
		return true;
	return false;
}

static bool load_line(struct loader *loader, char *text, struct fw_string_buffer *error)
{
	const char *included_name = fw_parse_include(text);
	struct fw_config_line line;

	if (strlen(text) > FW_MAX_LINE_BYTES) {
		fw_append_format(error, "the line has %zu bytes; the limit is %zu", strlen(text),
				 FW_MAX_LINE_BYTES);
		return false;
	}
	if (included_name)
		return include_file(loader, included_name, error);
	if (!fw_parse_config_line(text, &line, error) || !check_limits(loader, &line, error))
		return false;
	loader->node_count += line.node_count;
	loader->combination_count += line.combination_count;
	if (line.has_key[FW_KEY_EXEMPT_USERS] && loader->host->find_user)
		resolve_users(loader, &line.values[FW_KEY_EXEMPT_USERS]);
	fw_index_line(loader->index, loader->host->allocator, &line, loader->location);
	return true;
}

static void load_next_line(struct loader *loader)
{
	struct open_file *top = &loader->stack[loader->depth - 1];
	char *text = fw_read_logical_line(&top->reader);
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	loader->location = (struct fw_location){ top->file.path, top->reader.line_number };
	if (!text)
		loader->depth--;
	else if (!load_line(loader, text, &error))
		report_error(loader, &error, "The line is ignored.");
}

static void report_error_count(const struct loader *loader)
{
	const struct fw_config_host *host = loader->host;
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	fw_format_location(&message, (struct fw_location){ loader->location.path, 0 });
	fw_append_format(&message, "only the first %zu of %zu errors are shown.",
			 host->max_reported_errors, loader->error_count);
	host->report_error(host->allocator.context, &message);
}

size_t fw_load_config(struct fw_config_index *index, const struct fw_config_host *host,
		      const char *name)
{
	struct loader loader = { .index = index, .host = host };
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (!push_file(&loader, name, &error))
		report_error(&loader, &error, "None of its rules apply.");
	while (loader.depth)
		load_next_line(&loader);
	if (loader.error_count > host->max_reported_errors)
		report_error_count(&loader);
	return loader.error_count;
}
