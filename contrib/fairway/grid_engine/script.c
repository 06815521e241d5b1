#include "contrib/fairway/grid_engine/script.h"

#include "plugins/compat/slurm.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "contrib/fairway/output/status.h"
#include "plugins/util/arrays.h"

/* The highest max_script_size that Slurm accepts. */
static constexpr size_t MAX_SCRIPT_BYTES = (size_t)512 << 20;
static constexpr size_t CHUNK_BYTES = 65536;

/* Converts CRLF and CR line endings in place, and skips a byte order mark. */
static struct fw_span normalize_line_endings(char *text, size_t length)
{
	bool has_line_feeds = memchr(text, '\n', length);
	struct fw_span script = { text, 0 };

	for (size_t i = 0; i < length; i++)
		if (text[i] == '\r' && !has_line_feeds)
			text[script.length++] = '\n';
		else if (text[i] != '\r' || i + 1 == length || text[i + 1] != '\n')
			text[script.length++] = text[i];
	(void)fw_skip_prefix(&script, FW_BYTE_ORDER_MARK);
	return script;
}

struct fw_span read_script(const char *path)
{
	FILE *file = path ? fopen(path, "re") : stdin;
	const char *name = path ? path : "the script";
	char *text = nullptr;
	size_t length = 0;

	while (file && !feof(file) && !ferror(file)) {
		char *chunk;
		size_t count;

		text = reserve_array_capacity(text, length + CHUNK_BYTES);
		chunk = text + length;
		count = fread(chunk, 1, CHUNK_BYTES, file);
		if (memchr(chunk, 0, count))
			exit_with_error(STATUS_BAD_USAGE, "%.200s is not a text file", name);
		length += count;
		if (length > MAX_SCRIPT_BYTES)
			exit_with_error(STATUS_BAD_USAGE, "%.200s is larger than 512 MiB", name);
	}
	if (!file || ferror(file))
		exit_with_error(STATUS_BAD_USAGE, "cannot read %.200s: %s", name, strerror(errno));
	if (!length)
		exit_with_error(STATUS_BAD_USAGE, "%.200s is empty", name);
	if (path)
		(void)fclose(file);
	return normalize_line_endings(text, length);
}

/* env -S expands the job id and task id, so this works for a script in any language. */
static void write_shebang(FILE *copy, struct fw_span *script, const struct fw_ge_options *options)
{
	struct fw_span interpreter = fw_make_span("/bin/sh");

	if (fw_skip_prefix(script, "#!"))
		(void)fw_split_span(script, '\n', &interpreter);
	if (options->shell.length)
		interpreter = options->shell;
	(void)fprintf(copy, "#!/usr/bin/env -S %s %.*s\n",
		      options->tasks.length
			      ? "JOB_ID=${SLURM_ARRAY_JOB_ID} SGE_TASK_ID=${SLURM_ARRAY_TASK_ID}"
			      : "JOB_ID=${SLURM_JOB_ID} SGE_TASK_ID=undefined",
		      (int)interpreter.length, interpreter.start);
}

static void write_body(FILE *copy, struct fw_span script)
{
	const char *written = script.start;
	const char *end = script.start + script.length;

	for (struct fw_span line; fw_ge_find_next_directive(&script, &line);) {
		(void)fwrite(written, 1, (size_t)(line.start - written), copy);
		(void)fputs("##", copy);
		written = line.start + strlen("#$");
	}
	(void)fwrite(written, 1, (size_t)(end - written), copy);
}

void copy_script_to_stdin(struct fw_span script, const struct fw_ge_options *options)
{
	FILE *copy = fdopen(memfd_create("script", 0), "w");

	if (copy) {
		write_shebang(copy, &script, options);
		write_body(copy, script);
	}
	if (!copy || fflush(copy) || dup2(fileno(copy), STDIN_FILENO) < 0 || fclose(copy))
		exit_with_error(STATUS_UNAVAILABLE, "cannot copy the script: %s", strerror(errno));
}
