#include "plugins/priority/private_data.h"

#include <string.h>

#include "plugins/compat/controller.h"

struct cache_entry {
	const char *name; /* an account or MCS label, borrowed from a job */
	bool is_visible;
};

static void get_entry_key(void *item, hash_key *key, uint32_t *length)
{
	const struct cache_entry *entry = item;

	*key = entry->name;
	*length = (uint32_t)strlen(entry->name);
}

struct job_visibility create_job_visibility(rpc_sender sender)
{
	bool is_restricted =
		(slurm_conf.private_data & PRIVATE_DATA_JOBS) && !compat_is_sprio_operator(sender);

	return (struct job_visibility){ sender, is_restricted ? xhash_init(get_entry_key, xfree_ptr)
							      : nullptr };
}

void free_job_visibility(struct job_visibility *visibility)
{
	xhash_free_ptr(&visibility->cache);
}

static bool query_visibility(rpc_sender sender, char *name)
{
	if (slurm_mcs_get_privatedata())
		return compat_has_mcs_label(sender, name);
	return compat_is_coordinator(sender, name);
}

bool is_job_visible(const struct job_visibility *visibility, const job_record_t *job)
{
	struct cache_entry *entry;
	char *name;

	if (!visibility->cache ||
	    compat_is_same_user(GET_JOB_USER(job), GET_SENDER_USER(visibility->sender)))
		return true;
	name = slurm_mcs_get_privatedata() ? job->mcs_label : job->account;
	if (!name)
		return query_visibility(visibility->sender, nullptr);

	entry = xhash_get_str(visibility->cache, name);
	if (!entry) {
		entry = xmalloc(sizeof(*entry));
		*entry = (struct cache_entry){ name, query_visibility(visibility->sender, name) };
		(void)xhash_add(visibility->cache, entry);
	}
	return entry->is_visible;
}
