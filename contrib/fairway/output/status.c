#include "contrib/fairway/output/status.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/string_buffer.h"

void exit_with_error(enum exit_status status, const char *format, ...)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	va_list arguments;

	va_start(arguments, format);
	fw_append_vformat(&message, format, arguments);
	va_end(arguments);
	(void)fprintf(stderr, "fairway: %s\n", fw_get_string(&message));
	exit(status);
}

void flush_and_exit(enum exit_status status)
{
	if (fflush(stdout))
		exit_with_error(STATUS_UNAVAILABLE, "cannot write the output: %s", strerror(errno));
	exit(status);
}
