/*
 * The priority settings that slurmctld is running with, and the associations, QOS and TRES that it
 * shows the caller. The associations form a fair-share tree; a node is an index into that tree.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_ASSOC_INFO_H
#define FAIRWAY_COMMAND_CLIENT_ASSOC_INFO_H

#include "common/util/string_buffer.h"
#include "contrib/fairway/client/assoc_table.h"
#include "contrib/fairway/output/text.h"
#include "plugins/config/priority_settings.h"

struct assoc_info {
	struct priority_settings settings;
	bool caller_is_operator;
	/* With slurmctld's results. It has no root if PrivateData hides the accounts. */
	struct fw_share_tree tree;
	slurmdb_assoc_rec_t **records; /* by node; those of table */
	bool is_complete;	       /* whether tree has all of the cluster's associations */
	struct assoc_table table;
	xhash_t *qos_by_name;
	list_t *qos;
};

/*
 * Also copies slurmctld's priority settings into slurm_conf. Unless user_names is nullptr, loads
 * all accounts but only those users. Exits if a request fails.
 */
void load_assoc_info(struct assoc_info *assoc_info, list_t *user_names);

/* Registers names such as "cpu" and "gres/gpu", in this order, as the TRES of Slurm's parsers. */
void register_tres(char *const *names, uint32_t count);

/* Returns whether PrivateData has one of private_flags (PRIVATE_DATA_*), and applies to the caller.
 */
bool is_private_data(const struct assoc_info *assoc_info, uint16_t private_flags);

/* Returns FW_NO_NODE if the association was not loaded. */
uint32_t find_assoc_node(const struct assoc_info *assoc_info, uint32_t assoc_id);

/* Returns nullptr if name is nullptr or unknown. */
const slurmdb_qos_rec_t *find_qos_by_name(const struct assoc_info *assoc_info, const char *name);

/* Returns a name such as "user alice" or "account physics". */
struct bounded_string format_assoc_name(const struct assoc_info *assoc_info, uint32_t node);

/* Returns the count of a TRES in a list such as "cpu=4,mem=2G", or 0. Sizes are in MiB. */
uint64_t parse_tres_count(const char *list, uint32_t tres_index);

/* Returns "Fair Tree", "depth-oblivious" or "classic". */
const char *get_algorithm_name(enum fw_fairshare_algorithm algorithm);

#endif
