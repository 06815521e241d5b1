/*
 * A pending job's priority under overridden settings. Slurm does not export every input, so a
 * factor is scaled from sprio's row where the table of factors allows it, and is recomputed
 * otherwise.
 */
#ifndef FAIRWAY_COMMAND_PREVIEW_RESCORE_H
#define FAIRWAY_COMMAND_PREVIEW_RESCORE_H

#include "contrib/fairway/client/config_overrides.h"
#include "contrib/fairway/client/priority_input.h"
#include "contrib/fairway/output/notices.h"

struct rescorer {
	const struct pending_queue *queue;
	const struct config_overrides *overrides;
	struct fw_policy_change change;
	struct fw_scoring_context context; /* with the new policy */
	struct input_reader reader;
};

/* Exits if PrivateData hides an input that the overrides require. */
void init_rescorer(struct rescorer *rescorer, const struct pending_queue *queue,
		   const struct config_overrides *overrides, struct notices notices);

/* Both return the priority as sprio shows it. */
uint32_t get_old_priority(const struct queue_entry *entry);
uint32_t compute_new_priority(const struct rescorer *rescorer, const struct queue_entry *entry);

#endif
