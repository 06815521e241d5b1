#include "plugins/priority/assoc_tree.h"

#include "plugins/priority/assoc_walk.h"
#include "plugins/records/priority_records.h"

struct tree_copy {
	struct assoc_tree *tree;
	uint32_t *ids;
};

struct publication {
	const struct assoc_tree *tree;
	bool only_new_assocs;
};

static uint32_t find_node_index(const struct assoc_tree *tree, uint32_t id)
{
	if (!tree->index_by_id || id > tree->max_id || !tree->index_by_id[id])
		return FW_NO_NODE;
	return tree->index_by_id[id] - 1;
}

/* Stores parent_id as the parent, which link_parents converts to an index. */
static void copy_assoc(slurmdb_assoc_rec_t *assoc, void *context)
{
	const struct tree_copy *copy = context;
	struct fw_share_tree *share_tree = &copy->tree->share_tree;

	if (assoc == assoc_mgr_root_assoc)
		share_tree->root = share_tree->count;
	copy->ids[share_tree->count] = assoc->id;
	copy->tree->max_id = MAX(copy->tree->max_id, assoc->id);
	share_tree->nodes[share_tree->count++] =
		convert_assoc_to_share_node(assoc, assoc->parent_id);
}

/* slurmdbd assigns ids sequentially, so an array indexed by id stays small. */
static void link_parents(struct assoc_tree *tree, const uint32_t *ids)
{
	struct fw_share_tree *share_tree = &tree->share_tree;

	tree->index_by_id = xcalloc((size_t)tree->max_id + 1, sizeof(uint32_t));
	for (uint32_t i = 0; i < share_tree->count; i++)
		tree->index_by_id[ids[i]] = i + 1;
	for (uint32_t i = 0; i < share_tree->count; i++)
		share_tree->nodes[i].parent = find_node_index(tree, share_tree->nodes[i].parent);
}

void compute_assoc_tree(struct assoc_tree *tree, struct fw_fairshare_policy policy)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK };
	struct tree_copy copy = { .tree = tree };
	uint32_t count;

	*tree = (struct assoc_tree){ .share_tree.root = FW_NO_NODE, .algorithm = policy.algorithm };
	assoc_mgr_lock(&locks);
	count = get_assoc_list_length();
	tree->share_tree.nodes = xcalloc(count, sizeof(*tree->share_tree.nodes));
	copy.ids = xcalloc(count, sizeof(*copy.ids));
	walk_assocs(copy_assoc, &copy);
	assoc_mgr_unlock(&locks);

	link_parents(tree, copy.ids);
	xfree(copy.ids);
	if (!fw_evaluate_fairshare(&tree->share_tree, policy)) {
		(void)error("%s: out of memory; the fair-share factors are unchanged", plugin_type);
		free_assoc_tree(tree);
	}
}

void free_assoc_tree(struct assoc_tree *tree)
{
	xfree(tree->share_tree.nodes);
	xfree(tree->index_by_id);
}

double get_job_fairshare_factor(const struct assoc_tree *tree, const job_record_t *job)
{
	uint32_t index;

	if (!job->assoc_ptr)
		return 0;
	index = tree ? find_node_index(tree, job->assoc_id) : FW_NO_NODE;
	if (index == FW_NO_NODE)
		return job->assoc_ptr->usage->fs_factor;
	return tree->share_tree.nodes[index].result.factor;
}

/* Slurm initializes usage_norm to NO_VAL, which sshare prints as a blank. */
static bool is_new_assoc(const slurmdb_assoc_rec_t *assoc)
{
	return assoc->usage->usage_norm >= NO_VAL && assoc != assoc_mgr_root_assoc;
}

static void publish_assoc(slurmdb_assoc_rec_t *assoc, void *context)
{
	const struct publication *publication = context;
	const struct assoc_tree *tree = publication->tree;
	uint32_t index = find_node_index(tree, assoc->id);
	const struct fw_share_result *result;

	if (index == FW_NO_NODE || (publication->only_new_assocs && !is_new_assoc(assoc)))
		return;
	result = &tree->share_tree.nodes[index].result;
	assoc->usage->shares_norm = result->norm_shares;
	assoc->usage->usage_efctv = result->effective_usage;
	assoc->usage->fs_factor = result->factor;
	assoc->usage->level_fs = result->level_fs;
	if (index != tree->share_tree.root)
		assoc->usage->usage_norm = result->norm_usage;
	else if (tree->algorithm == FW_FAIR_TREE)
		assoc->usage->level_fs = NO_VAL;
}

static void publish_results(const struct assoc_tree *tree, bool only_new_assocs)
{
	assoc_mgr_lock_t locks = { .assoc = WRITE_LOCK };
	struct publication publication = { tree, only_new_assocs };

	assoc_mgr_lock(&locks);
	walk_assocs(publish_assoc, &publication);
	assoc_mgr_unlock(&locks);
}

void publish_assoc_tree(const struct assoc_tree *tree)
{
	publish_results(tree, false);
}

void init_new_assoc_factors(struct fw_fairshare_policy policy)
{
	struct assoc_tree tree;

	compute_assoc_tree(&tree, policy);
	publish_results(&tree, true);
	free_assoc_tree(&tree);
}

void init_job_assoc_factor(const job_record_t *job, struct fw_fairshare_policy policy)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK };
	bool is_new;

	assoc_mgr_lock(&locks);
	is_new = job->assoc_ptr && is_new_assoc(job->assoc_ptr);
	assoc_mgr_unlock(&locks);
	if (is_new)
		init_new_assoc_factors(policy);
}

uint32_t count_assocs(void)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK };
	uint32_t count;

	assoc_mgr_lock(&locks);
	count = get_assoc_list_length();
	assoc_mgr_unlock(&locks);
	return count;
}
