/*
 * The command line of fairway bind. srun's options go through Slurm's own parsers. Each function
 * exits on an error.
 */
#ifndef FAIRWAY_COMMAND_BIND_OPTIONS_H
#define FAIRWAY_COMMAND_BIND_OPTIONS_H

#include "common/bind/gpu_rule.h"
#include "common/bind/request.h"
#include "contrib/fairway/client/invocation.h"
#include "contrib/fairway/client/node/slurm_node.h"

/* Each is nullptr if its option was not specified. */
struct bind_arguments {
	const char *cpus;
	const char *topology_path;
	const char *svg_path;
	const char *const *values; /* of srun's options, for read_step_options */
};

struct step_options {
	struct fw_bind_request request;
	struct fw_memory_request memory;
	struct fw_gpu_rule gpu_rule; /* without cores; gpu_count is 0 for all of the node's GPUs */
	bool has_gpus;
};

struct bind_arguments parse_bind_arguments(struct invocation *invocation);

/* Loads slurm.conf, and exits with STATUS_BAD_USAGE if it is invalid. */
void load_slurm_conf(void);

/* Applies the defaults that the controller and srun take from slurm.conf for node. */
struct step_options read_step_options(const struct bind_arguments *arguments,
				      const struct slurm_node *node);

#endif
