/*
 * The filter's current copy of fairway.conf. Slurm does not reload its plugins when a backup
 * controller takes over, nor, in older releases, for a reconfigure. The file is therefore reloaded
 * whenever Slurm's own configuration has changed.
 */
#ifndef FAIRWAY_SUBMIT_LIVE_CONFIG_H
#define FAIRWAY_SUBMIT_LIVE_CONFIG_H

#include "plugins/config/config.h"

/* Logs which file was read and its rule count. */
void load_live_config(void);
void unload_live_config(void);

/* The result is valid until release_live_config. Needs Slurm's configuration lock. */
[[nodiscard]] const struct config *acquire_live_config(void);
void release_live_config(void);

#endif
