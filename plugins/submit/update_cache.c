#include "plugins/submit/update_cache.h"

#include <string.h>

#include "plugins/controller/job_update.h"
#include "plugins/submit/report.h"

static constexpr size_t ENTRY_COUNT = 8;

struct key {
	char *bytes;
	size_t length;
	size_t capacity;
};

static struct {
	struct key pending_key;
	size_t next_index;
	struct entry {
		struct key key;
		struct filter_result result;
	} entries[ENTRY_COUNT];
} cache;

static void append_bytes(struct key *key, const void *bytes, size_t length)
{
	if (key->length + length > key->capacity) {
		key->capacity = 2 * (key->length + length);
		xrealloc_nz(key->bytes, key->capacity);
	}
	memcpy(&key->bytes[key->length], bytes, length);
	key->length += length;
}

static void append_string(struct key *key, const char *text)
{
	append_bytes(key, text ?: "", strlen(text ?: "") + 1);
}

/*
 * Appends the contents of job's strings, and the bytes of its other fields. A begin_time before now
 * counts as 0.
 */
static void append_job(struct key *key, const job_desc_msg_t *job, time_t now)
{
	job_desc_msg_t numbers;

	memcpy(&numbers, job, sizeof(numbers));
	for (size_t i = 0; i < job_string_field_count; i++) {
		char **field = (char **)((char *)&numbers + job_string_fields[i].offset);

		append_string(key, *field);
		*field = nullptr;
	}
	for (uint32_t i = 0; i < job->spank_job_env_size; i++)
		append_string(key, job->spank_job_env[i]);
	numbers.spank_job_env = nullptr;
	numbers.begin_time = job->begin_time > now ? job->begin_time : 0;
	append_bytes(key, &numbers, sizeof(numbers));
}

static void build_key(struct key *key, uint64_t request_id, const struct filter_call *call)
{
	const uint64_t numbers[] = { request_id, call->record->limit_set.time,
				     call->update->pn_min_memory,
				     call->update->mem_per_tres != nullptr,
				     call->changes_resources };
	time_t now = time(nullptr);

	key->length = 0;
	append_bytes(key, numbers, sizeof(numbers));
	append_job(key, call->before, now);
	append_job(key, call->job, now);
}

struct filter_result *find_cached_result(uint64_t request_id, const struct filter_call *call,
					 bool *is_new)
{
	struct key *key = &cache.pending_key;
	struct entry *entry;
	struct key evicted_key;

	build_key(key, request_id, call);
	for (entry = cache.entries; entry < &cache.entries[ENTRY_COUNT]; entry++) {
		*is_new = entry->key.length != key->length ||
			  memcmp(entry->key.bytes, key->bytes, key->length) != 0;
		if (!*is_new)
			return &entry->result;
	}
	entry = &cache.entries[cache.next_index++ % ENTRY_COUNT];
	evicted_key = entry->key;
	entry->key = *key;
	*key = evicted_key;
	free_filter_result(&entry->result);
	return &entry->result;
}

void clear_update_cache(void)
{
	for (size_t i = 0; i < ENTRY_COUNT; i++) {
		xfree(cache.entries[i].key.bytes);
		cache.entries[i].key = (struct key){};
		free_filter_result(&cache.entries[i].result);
	}
	xfree(cache.pending_key.bytes);
	cache.pending_key = (struct key){};
}
