/*
 * The GPUs that gres.conf gives one node.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_NODE_GRES_CONF_H
#define FAIRWAY_COMMAND_CLIENT_NODE_GRES_CONF_H

#include "contrib/fairway/client/node/slurm_node.h"

struct gres_gpu {
	char *files; /* one path, or the list of MultipleFiles */
	bool has_multiple_files;
	char *type;	     /* or nullptr */
	char *cores;	     /* or nullptr */
	char *other_options; /* such as " Type=a100", or nullptr */
	uint32_t link_index; /* the position of -1 in Links, or UINT32_MAX */
};

struct gres_conf {
	struct gres_gpu gpus[FW_MAX_GPUS]; /* in the order of Slurm's indexes */
	uint32_t gpu_count;
	char *autodetect; /* the value of AutoDetect; nullptr if that is off */
};

/* A missing file has no GPU. Returns false, with the cause in error, if Slurm cannot parse it. */
[[nodiscard]] bool read_gres_conf(struct gres_conf *gres, const struct slurm_node *node,
				  struct fw_string_buffer *error);

#endif
