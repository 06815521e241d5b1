/*
 * Parses Slurm's lists of GRES, TRES and licenses, in each of their syntaxes. A list may be null.
 *
 *   a node's GRES     gpu:a100:2(S:0,1),bandwidth:no_consume:4G
 *   a job's or TRES   gres/gpu:a100:2   gres:gpu:2   cpu=8,gres/gpu=1   gres/gpu
 *   licenses          matlab:4,cad@server
 */
#ifndef FAIRWAY_CLUSTER_TRES_LIST_H
#define FAIRWAY_CLUSTER_TRES_LIST_H

#include "common/util/span.h"

struct fw_tres_item {
	struct fw_span name; /* without its gres prefix */
	struct fw_span type; /* empty for any */
	uint64_t count;
	bool is_gres; /* it had that prefix */
};

/* Parses an integer with an optional suffix k, m, g, t or p, for a power of 1024. */
[[nodiscard]] bool fw_parse_tres_count(struct fw_span field, uint64_t *count);

/* Parses the next item of *list, and advances *list. Returns false at the end. */
bool fw_parse_next_tres(const char **list, struct fw_tres_item *item);

/*
 * Returns the total count in list of tres->name with tres->type, or of all types if that is empty.
 */
uint64_t fw_sum_tres(const char *list, const struct fw_tres_item *tres);

uint64_t fw_sum_gpus(const char *list);

#endif
