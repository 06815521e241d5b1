/*
 * Translates Grid Engine's slots, memory and time limit into Slurm's options.
 */
#ifndef FAIRWAY_GRID_ENGINE_TRANSLATION_H
#define FAIRWAY_GRID_ENGINE_TRANSLATION_H

#include "common/grid_engine/options.h"
#include "common/memory/rule.h"

constexpr uint32_t FW_GE_DEFAULT_HEADROOM = 10;

/* The GridEngine line of fairway.conf. */
struct fw_ge_settings {
	uint32_t headroom; /* of the hard limit above s_vmem, in percent */
	/* Comma-separated lists of additional parallel environments, or nullptr. */
	const char *mpi;
	const char *threaded;
};

/* The Slurm options that a job already has, or that a translation adds. 0 is unset. */
struct fw_ge_job {
	uint32_t nodes;
	uint32_t tasks;
	uint32_t cpus_per_task;
	uint32_t minutes;
	struct fw_memory memory;
	struct fw_soft_limits soft;
	bool has_memory;
	bool has_soft;
};

struct fw_ge_translation {
	struct fw_ge_job added;
	uint32_t slots;
};

/*
 * Adds only the options that specified lacks. Returns false, and appends the cause to error, if
 * options cannot be translated.
 */
bool fw_ge_translate(const struct fw_ge_options *options, const struct fw_ge_settings *settings,
		     const struct fw_ge_job *specified, struct fw_ge_translation *translation,
		     struct fw_string_buffer *error);

/*
 * For options from fw_ge_parse_header. Removes each invalid setting from options, appends a
 * sentence about it to notices, and translates the rest. Sizes are per slot, so an invalid -pe
 * removes them.
 */
void fw_ge_translate_valid(struct fw_ge_options *options, const struct fw_ge_settings *settings,
			   const struct fw_ge_job *specified, struct fw_ge_translation *translation,
			   struct fw_string_buffer *notices);

/* The option --name=value of sbatch. */
struct fw_ge_sbatch_option {
	const char *name;
	struct fw_short_string value;
};

struct fw_ge_sbatch_options {
	size_t count;
	struct fw_ge_sbatch_option items[7]; /* one for each option that fw_ge_job can hold */
};

struct fw_ge_sbatch_options fw_ge_list_sbatch_options(const struct fw_ge_job *job);

/* Appends the same options to buffer, each after a space. */
void fw_ge_format_sbatch_options(struct fw_string_buffer *buffer, const struct fw_ge_job *job);

#endif
