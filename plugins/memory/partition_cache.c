#include "plugins/memory/partition_cache.h"

#include <pthread.h>

#include "plugins/compat/slurm.h"

/* Slurm has no notification for a change of a node's GRES or MemSpecLimit. */
static constexpr time_t CACHE_LIFETIME_SECONDS = 60;

struct entry {
	/* A copy of the partition's set. Its words are nullptr until profile is computed. */
	struct fw_node_set nodes;
	struct fw_node_profile profile;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct profile_cache {
	struct entry *entries; /* by partition index */
	size_t entry_count;
	/* By node index, so that partitions that overlap read each node's record once. */
	struct fw_node_class *node_classes;
	uint32_t node_count;
	time_t creation_time;
} cache;

void clear_partition_cache(void)
{
	for (size_t i = 0; i < cache.entry_count; i++)
		fw_free_node_set(&cache.entries[i].nodes);
	xfree(cache.entries);
	xfree(cache.node_classes);
	cache = (struct profile_cache){};
}

static void reset_cache(const struct fw_cluster *cluster)
{
	clear_partition_cache();
	cache.entries = xcalloc(cluster->partition_count, sizeof(*cache.entries));
	cache.entry_count = cluster->partition_count;
	cache.node_classes = xcalloc(cluster->nodes.size + 1, sizeof(*cache.node_classes));
	cache.node_count = cluster->nodes.size;
	cache.creation_time = cluster->now;
}

/* Creating or deleting a node changes its partitions' sets, but none of Slurm's timestamps. */
static bool is_stale(const struct fw_cluster *cluster, const struct fw_partition *partition)
{
	struct fw_node_set cached_nodes;

	if (cache.entry_count != cluster->partition_count ||
	    cache.node_count != cluster->nodes.size || cluster->now < cache.creation_time - 1 ||
	    cluster->now > cache.creation_time + CACHE_LIFETIME_SECONDS)
		return true;
	cached_nodes = cache.entries[partition - cluster->partitions].nodes;
	return cached_nodes.words && !fw_are_node_sets_equal(cached_nodes, partition->nodes);
}

static void profile_nodes(struct entry *entry, const struct fw_cluster *cluster,
			  struct fw_node_set nodes)
{
	/* This charge makes the deadline read its clock before and after the loop. */
	(void)fw_charge_deadline(cluster->deadline, 50'000);
	for (uint32_t index = 0; fw_find_next_node(nodes, &index) && index < cache.node_count;
	     index++) {
		struct fw_node_class *cached = &cache.node_classes[index];

		if (!cached->cpus) {
			struct fw_node node = fw_get_node(&cluster->nodes, index);

			*cached = fw_classify_node(&node);
		}
		fw_add_node_class(&entry->profile, cached);
	}
	(void)fw_charge_deadline(cluster->deadline, 50'000);
}

/* Reuses the profile of another partition with the same nodes, if there is one. */
static void fill_entry(struct entry *entry, const struct fw_cluster *cluster,
		       struct fw_node_set nodes)
{
	const struct entry *end = &cache.entries[cache.entry_count];
	const struct entry *match = cache.entries;

	while (match < end && !(match->nodes.words && fw_are_node_sets_equal(match->nodes, nodes)))
		match++;
	if (match < end)
		entry->profile = match->profile;
	else
		profile_nodes(entry, cluster, nodes);
	entry->nodes = fw_create_node_set(nodes.size);
	fw_copy_node_set(&entry->nodes, nodes);
}

void get_partition_profile(const struct fw_cluster *cluster, const struct fw_partition *partition,
			   struct fw_node_profile *profile)
{
	struct entry *entry;

	(void)pthread_mutex_lock(&lock);
	if (is_stale(cluster, partition))
		reset_cache(cluster);
	entry = &cache.entries[partition - cluster->partitions];
	if (!entry->nodes.words)
		fill_entry(entry, cluster, partition->nodes);
	*profile = entry->profile;
	(void)pthread_mutex_unlock(&lock);
}
