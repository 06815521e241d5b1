/*
 * Loads the records of slurmctld's association manager that the caller may see, and indexes the
 * associations by id. The records are kept until the command exits.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_ASSOC_TABLE_H
#define FAIRWAY_COMMAND_CLIENT_ASSOC_TABLE_H

#include "plugins/compat/identity.h"

static constexpr uint32_t NO_ASSOC_INDEX = UINT32_MAX;

struct assoc_table {
	slurmdb_assoc_rec_t **records;
	uint32_t count;
	xhash_t *by_id; /* of pointers into records */
};

/*
 * Requests the kinds of record in flags (ASSOC_MGR_INFO_FLAG_*), or only the TRES if the cluster
 * has no slurmdbd. user_names restricts the users, unless it is nullptr. Exits if the request
 * fails; subject names the records in that message.
 */
[[nodiscard]] assoc_mgr_info_msg_t *load_assoc_mgr_info(uint32_t flags, list_t *user_names,
							const char *subject);

/* Moves the associations out of response. */
[[nodiscard]] struct assoc_table create_assoc_table(assoc_mgr_info_msg_t *response);

/* Returns the index in table->records, or NO_ASSOC_INDEX. */
uint32_t find_assoc_index(const struct assoc_table *table, uint32_t assoc_id);

#endif
