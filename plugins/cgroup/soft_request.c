#include "plugins/cgroup/soft_request.h"

#include "plugins/config/config_rules.h"

/* In the StdIn of a job that an earlier version of the filter accepted. */
#define LEGACY_INPUT_PREFIX "fairway:mem-soft="

static int is_account_association(void *item, [[maybe_unused]] void *key)
{
	return !((const slurmdb_assoc_rec_t *)item)->user;
}

/* Returns a string to xfree, or nullptr for the root account and on failure. */
static char *load_parent_account(const char *account)
{
	assoc_mgr_info_request_msg_t request = { .flags = ASSOC_MGR_INFO_FLAG_ASSOC,
						 .acct_list = list_create(nullptr),
						 .user_list = list_create(nullptr) };
	assoc_mgr_info_msg_t *response = nullptr;
	const slurmdb_assoc_rec_t *association = nullptr;
	char *parent;

	list_append(request.acct_list, (char *)account);
	/* No user has this name, so the response has only the account's own association. */
	list_append(request.user_list, "");
	if (slurm_load_assoc_mgr_info(&request, &response))
		(void)error("%s: cannot load the parent of account %s for DefMemSoft: %m",
			    plugin_type, account);
	else if (response && response->assoc_list)
		association =
			list_find_first(response->assoc_list, is_account_association, nullptr);
	parent = association ? xstrdup(association->parent_acct) : nullptr;
	slurm_free_assoc_mgr_info_msg(response);
	FREE_NULL_LIST(request.acct_list);
	FREE_NULL_LIST(request.user_list);
	return parent;
}

/* Returns the account and its ancestors as a comma-separated list, to xfree. */
static char *load_account_path(const char *account)
{
	char *path = nullptr;
	char *current = xstrdup(account);

	for (size_t depth = 0; current && *current && depth < FW_MAX_RULE_ACCOUNTS; depth++) {
		bool has_parent = slurm_with_slurmdbd() && strcmp(current, "root") != 0;
		char *parent = has_parent ? load_parent_account(current) : nullptr;

		xstrfmtcat(path, "%s%s", path ? "," : "", current);
		xfree(current);
		current = parent;
	}
	xfree(current);
	return path;
}

/* slurmctld logs the file's errors. */
static struct fw_node_soft_limit find_default_limit(const slurm_cred_arg_t *credential,
						    const char *qos)
{
	struct fw_memory_rule rule = {};
	struct config config;

	load_config_with_options(&config, (struct config_options){ .skips_users = true });
	if (config.index.has_default_soft_limit && credential->job_partition) {
		char *accounts = config.index.has_account_soft_limit
					 ? load_account_path(credential->job_account)
					 : nullptr;

		rule = get_configured_memory_rule(
			&config, &(struct fw_job){ .owner.accounts = accounts, .qos = qos },
			credential->job_partition, true);
		xfree(accounts);
	}
	free_config(&config);
	return rule.enforcement.action == FW_ACTION_REFUSE ? rule.default_soft_limit
							   : (struct fw_node_soft_limit){};
}

/* Only a batch job has a StdIn. */
static void apply_default(const stepd_step_rec_t *step, struct fw_node_soft_limit *limit)
{
	const slurm_cred_arg_t *credential = slurm_cred_get_args(step->msg->cred);
	struct fw_span input = fw_make_span(credential->job_std_in);

	if (!input.length)
		*limit = find_default_limit(credential, getenvp(step->env, "SLURM_JOB_QOS"));
	else if (fw_skip_prefix(&input, LEGACY_INPUT_PREFIX))
		(void)fw_parse_node_soft_limit(input, limit);
	slurm_cred_unlock_args(step->msg->cred);
}

struct soft_request read_soft_request(const stepd_step_rec_t *step, struct fw_string_buffer *notice)
{
	struct soft_option_sources source = { .variables = step->env,
					      .variable_count = (uint32_t)envcount(step->env) };
	struct soft_request request = {};

	if (step->msg) {
		source.controls = step->msg->spank_job_env;
		source.control_count = step->msg->spank_job_env_size;
	}
	if (!parse_soft_options(&request, &source, notice)) {
		fw_append_sentence(notice, "The step has no soft limit.");
		return (struct soft_request){};
	}
	if (step->msg && !request.is_specified)
		apply_default(step, &request.limits.node);
	return request;
}
