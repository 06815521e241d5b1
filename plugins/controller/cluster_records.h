/*
 * Reads slurmctld's current nodes, partitions and reservations into a struct fw_cluster. The result
 * borrows from Slurm's records, so it is valid for one call of a filter. Needs the node and
 * partition locks.
 */
#ifndef FAIRWAY_CONTROLLER_CLUSTER_RECORDS_H
#define FAIRWAY_CONTROLLER_CLUSTER_RECORDS_H

#include "plugins/config/config_rules.h"

struct cluster_records {
	struct fw_cluster cluster;
	struct fw_reservation *reservations;
	struct fw_partition *partitions;
	bool maintenance_only;
};

/* Reads the settings only; read_reservations and read_partitions add the records. */
void open_cluster_records(struct cluster_records *records, const struct config *config,
			  struct fw_deadline *deadline);

/* The list is incomplete if the deadline expires. */
void read_reservations(struct cluster_records *records, bool maintenance_only);

/* Also sets the node table. */
void read_partitions(struct cluster_records *records);

void close_cluster_records(struct cluster_records *records);

#endif
