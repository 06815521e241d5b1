/*
 * Applies KEY=VALUE arguments to a copy of the live configuration: settings of slurm.conf, and
 * shares in sacctmgr's syntax.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_CONFIG_OVERRIDES_H
#define FAIRWAY_COMMAND_CLIENT_CONFIG_OVERRIDES_H

#include "contrib/fairway/client/assoc_info.h"
#include "contrib/fairway/output/notices.h"

struct config_overrides {
	struct priority_settings settings;
	struct fw_share_tree
		tree; /* a copy of the live tree, evaluated again if changes_fairshare */
	bool changes_fairshare;
};

/* Exits if an argument is invalid, or requires a tree that PrivateData hides. */
void apply_config_overrides(struct config_overrides *overrides, const struct assoc_info *assoc_info,
			    char **arguments, int argument_count, struct notices notices);

#endif
