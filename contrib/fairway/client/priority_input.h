/*
 * Copies the fields that a priority depends on from slurmctld's responses into struct
 * fw_priority_input.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_PRIORITY_INPUT_H
#define FAIRWAY_COMMAND_CLIENT_PRIORITY_INPUT_H

#include "contrib/fairway/client/pending_queue.h"

struct input_reader {
	/* The caller sets these five before init_input_reader. */
	const struct pending_queue *queue;
	const struct priority_settings *settings; /* selects the TRES */
	const struct fw_share_tree *tree;	  /* parallel to that of queue->accounts */
	bool reads_job_size;			  /* it is parsed from a string, which is slow */
	bool prefers_row_tres; /* only sprio's rows have memory and billing for each partition */

	uint32_t max_assoc_priority;
	uint32_t max_partition_priority;
	uint32_t max_qos_priority;
	uint64_t *partition_totals; /* for each partition, one for each TRES weight */
	struct fw_tres_input *tres_inputs;
};

void init_input_reader(struct input_reader *reader);
void free_input_reader(struct input_reader *reader);

/* The tres member of the result is valid until the next call. */
struct fw_priority_input read_entry_input(const struct input_reader *reader,
					  const struct queue_entry *entry);

/* Returns the fw_input_group bits of the records of entry that are hidden or were not loaded. */
unsigned get_unknown_inputs(const struct input_reader *reader, const struct queue_entry *entry);

#endif
