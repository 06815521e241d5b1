#include "contrib/fairway/output/file.h"

#include <errno.h>
#include <string.h>

#include "contrib/fairway/output/status.h"

[[noreturn]] static void exit_with_write_error(const char *path)
{
	exit_with_error(STATUS_ERRORS, "cannot write %.200s: %s", path, strerror(errno));
}

FILE *open_output_file(const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file)
		exit_with_write_error(path);
	return file;
}

void close_output_file(FILE *file, const char *path)
{
	if (ferror(file) || fclose(file))
		exit_with_write_error(path);
}
