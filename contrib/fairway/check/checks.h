/*
 * The checks of fairway check. Each requires slurm_conf to be loaded, and ends each diagnostic with
 * the fix.
 */
#ifndef FAIRWAY_COMMAND_CHECK_CHECKS_H
#define FAIRWAY_COMMAND_CHECK_CHECKS_H

#include "common/util/diagnostics.h"
#include "plugins/config/config.h"

/* The arguments after severity are the kind, a format and its values. */
#define report_diagnostic(reporter, severity, ...)                                                 \
	fw_report_diagnostic(reporter, nullptr, severity, __VA_ARGS__)

/*
 * Reports the plugins that are missing, unreadable or built for another release of Slurm. Returns
 * whether plugstack.conf names spank_fairway.so.
 */
bool check_plugin_files(struct fw_reporter reporter);

/* Reports invalid priority flags and parameters, and weights that can overflow a priority. */
void check_priority(struct fw_reporter reporter);

/* If this host is a node, reports the GPUs whose jobs can get remote cores. */
void check_gpu_locality(struct fw_reporter reporter);

/*
 * Loads fairway.conf into config. Reports its invalid lines, and those that have no effect with the
 * plugins in slurm.conf.
 */
void check_fairway_conf(struct fw_reporter reporter, struct config *config);

/*
 * Reports a task plugin, or a setting of cgroup.conf or fairway.conf, that lacks a plugin or
 * setting which it depends on. has_spank is the result of check_plugin_files.
 */
void check_dependencies(struct fw_reporter reporter, bool has_spank);

#endif
