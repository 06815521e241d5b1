/*
 * The lexical syntax of fairway.conf, which is slurm.conf's: logical lines of KEY=VALUE pairs, with
 * comments, continuation lines, escapes and double quotes. Lines may end in LF, CRLF or CR, and a
 * byte order mark or a no-break space counts as a space.
 *
 * Each function runs in time linear in its input, and rewrites the input in place.
 */
#ifndef FAIRWAY_CONFIG_SYNTAX_H
#define FAIRWAY_CONFIG_SYNTAX_H

#include "common/util/span.h"
#include "common/util/string_buffer.h"

struct fw_line_reader {
	char *next;
	size_t line_number;	    /* of the first physical line of the last logical line */
	size_t physical_line_count; /* consumed so far */
};

struct fw_pair {
	struct fw_span key;
	char *value; /* without its quotes */
};

struct fw_line_reader fw_create_line_reader(char *text);

/* Returns the next logical line that is not blank, or nullptr at the end of the text. */
char *fw_read_logical_line(struct fw_line_reader *reader);

/* Returns the rest of the line after the word Include, or nullptr if it starts otherwise. */
char *fw_parse_include(char *line);

/* Consumes one pair and the white space after it. Returns false, with error, if there is none. */
[[nodiscard]] bool fw_parse_pair(char **line, struct fw_pair *pair, struct fw_string_buffer *error);

#endif
