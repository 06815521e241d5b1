#include "contrib/fairway/client/assoc_table.h"

#include "contrib/fairway/client/connection.h"

assoc_mgr_info_msg_t *load_assoc_mgr_info(uint32_t flags, list_t *user_names, const char *subject)
{
	/* Without slurmdbd, a request for associations crashes slurmctld 23.11. */
	assoc_mgr_info_request_msg_t request = { .flags = slurm_with_slurmdbd() ? flags : 0,
						 .user_list = user_names };
	assoc_mgr_info_msg_t *response;

	require_response(slurm_load_assoc_mgr_info(&request, &response), subject);
	return response;
}

static void get_id_key(void *item, hash_key *key, uint32_t *length)
{
	*key = (const char *)&(*(slurmdb_assoc_rec_t **)item)->id;
	*length = sizeof(uint32_t);
}

struct assoc_table create_assoc_table(assoc_mgr_info_msg_t *response)
{
	list_t *list = response->assoc_list;
	struct assoc_table table = { .count = list ? (uint32_t)list_count(list) : 0,
				     .by_id = xhash_init(get_id_key, nullptr) };

	table.records = xcalloc(table.count + 1, sizeof(slurmdb_assoc_rec_t *));
	for (uint32_t i = 0; i < table.count; i++) {
		table.records[i] = list_pop(list);
		(void)xhash_add(table.by_id, &table.records[i]);
	}
	return table;
}

uint32_t find_assoc_index(const struct assoc_table *table, uint32_t assoc_id)
{
	slurmdb_assoc_rec_t **record =
		xhash_get(table->by_id, (const char *)&assoc_id, sizeof(assoc_id));

	return record ? (uint32_t)(record - table->records) : NO_ASSOC_INDEX;
}
