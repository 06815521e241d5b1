/*
 * Computes the reservation that `scontrol create` or `scontrol update` would produce.
 */
#ifndef FAIRWAY_COMMAND_RESERVATION_RESERVATION_UPDATE_H
#define FAIRWAY_COMMAND_RESERVATION_RESERVATION_UPDATE_H

#include "common/reservation/audit/audit.h"
#include "contrib/fairway/client/cluster.h"
#include "contrib/fairway/reservation/reservation_options.h"

/*
 * Stores the cluster after the change in *after, with the created or updated reservation first.
 * Reports each error for which Slurm would reject the options themselves. Returns false if the
 * reservation is too incomplete to audit. associations has the users that are known to slurmdbd.
 */
[[nodiscard]] bool apply_reservation_options(const struct cluster_info *info,
					     const struct fw_association_table *associations,
					     const struct reservation_options *options,
					     bool is_update, struct fw_reporter reporter,
					     struct fw_cluster *after);

#endif
