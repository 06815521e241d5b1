/*
 * Parses Grid Engine's options from a script's #$ directives or from qsub's command line. A later
 * option overrides an earlier one. Spans borrow from the parsed text, and are empty for an option
 * that was not specified.
 */
#ifndef FAIRWAY_GRID_ENGINE_OPTIONS_H
#define FAIRWAY_GRID_ENGINE_OPTIONS_H

#include "common/util/memory_size.h"

/* Only this many bytes of a script are searched for directives. */
constexpr size_t FW_GE_MAX_SCRIPT_BYTES = (size_t)256 * 1024;

/* Exceeding one of these is an error. */
constexpr int FW_GE_MAX_LINE_BYTES = 4096;
constexpr int FW_GE_MAX_DIRECTIVES = 256;
constexpr int FW_GE_MAX_LINE_TOKENS = 64;
constexpr int FW_GE_MAX_VARIABLE_LISTS = 64;

/* No input makes a string buffer of struct fw_ge_options longer than this. */
constexpr size_t FW_GE_MAX_MESSAGE_LENGTH = 264;

/* The settings that the memory filter translates for sbatch. */
enum fw_ge_setting : uint8_t {
	FW_GE_MEM_FREE,
	FW_GE_S_VMEM,
	FW_GE_H_VMEM,
	FW_GE_H_RT,
	FW_GE_SLOTS,
	FW_GE_SETTING_COUNT
};

struct fw_ge_invalid_value {
	struct fw_span name;
	struct fw_span value;
	const char *expected; /* describes the valid values; nullptr if value is one */
};

/* Starts zeroed. Free it with fw_ge_free_options. */
struct fw_ge_options {
	/* In bytes per slot, or 0. */
	uint64_t mem_free;
	uint64_t s_vmem;
	uint64_t h_vmem;
	uint32_t minutes;		     /* h_rt */
	struct fw_span parallel_environment; /* -pe */
	uint32_t slots;

	/* The options that only qsub translates. */
	struct fw_span job_name;
	struct fw_span output_path;
	struct fw_span error_path;
	struct fw_span queues;
	struct fw_span tasks;
	struct fw_span shell;
	struct fw_span variable_lists[FW_GE_MAX_VARIABLE_LISTS];
	size_t variable_list_count;
	bool uses_cwd;	   /* -cwd */
	bool joins_output; /* -j */
	bool exports_all;  /* -V */

	/* The names of the qsub-only options that were specified. */
	struct fw_string_buffer qsub_only_names;
	/* The names of the options and resources that have no translation. */
	struct fw_string_buffer untranslated_names;
	/* The first error. Parsing stops at it unless is_lenient is set. */
	struct fw_string_buffer error;

	/* Set by fw_ge_parse_header. An invalid value then goes to invalid_values only. */
	bool is_lenient;
	struct fw_ge_invalid_value invalid_values[FW_GE_SETTING_COUNT];
};

/* Frees the string buffers of options, and zeroes it for reuse. */
void fw_ge_free_options(struct fw_ge_options *options);

/* Stops at the first token that is not an option, or at an error. Returns the number consumed. */
size_t fw_ge_parse_tokens(struct fw_ge_options *options, const struct fw_span *tokens,
			  size_t token_count);

/*
 * Finds the next line of *script that starts with prefix after any blanks, and advances *script
 * past it. Returns false if there is none.
 */
[[nodiscard]] bool fw_find_next_script_line(struct fw_span *script, const char *prefix,
					    struct fw_span *line);

/* The same for the next #$ line that starts with an option. */
[[nodiscard]] bool fw_ge_find_next_directive(struct fw_span *script, struct fw_span *line);

/* Returns whether script has a directive. If it has none, nothing is allocated. */
bool fw_ge_parse_script(struct fw_ge_options *options, struct fw_span script);

/* The same for sbatch: parses only the comments before the first command, and skips errors. */
bool fw_ge_parse_header(struct fw_ge_options *options, struct fw_span script);

/* Appends 'h_vmem is "lots"; it must be a size such as 4G'. */
void fw_ge_format_invalid_value(struct fw_string_buffer *buffer,
				const struct fw_ge_invalid_value *invalid);

#endif
