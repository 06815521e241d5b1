/*
 * Checks fairway.conf, and that slurm.conf loads the plugins that read it, in a working order.
 */
#include "contrib/fairway/check/checks.h"

#include "contrib/fairway/check/plugin_list.h"

#define MEMORY_FILTER "memory_fairway"
#define RESERVATION_FILTER "reservation_fairway"

static constexpr size_t MAX_REPORTED_ERRORS = 1000;

static void report_config_error(void *context, const struct fw_string_buffer *message)
{
	/* The reporter adds the final period. */
	int length = (int)message->length - (fw_get_string(message)[message->length - 1] == '.');

	report_diagnostic(*(struct fw_reporter *)context, FW_ERROR, CONFIG_FILE, "%.*s", length,
			  fw_get_string(message));
}

static void check_unused_lines(struct fw_reporter reporter, const struct config *config)
{
	for (enum fw_selector selector = 0; selector < FW_SELECTOR_COUNT; selector++) {
		bool is_node = selector == FW_SELECTOR_NODE;
		const char *filter =
			selector == FW_SELECTOR_RESERVATION ? RESERVATION_FILTER : MEMORY_FILTER;
		const char *plugin = is_node ? "affinity_fairway" : filter;

		/* fairway qsub reads the GridEngine line by itself. */
		if (selector != FW_SELECTOR_GRID_ENGINE && config->index.has_selector[selector] &&
		    !has_plugin(is_node ? slurm_conf.task_plugin : slurm_conf.job_submit_plugins,
				plugin))
			report_diagnostic(
				reporter, FW_WARNING, CONFIG_FILE,
				"nothing reads the %s lines of fairway.conf. Add %s to %s",
				fw_get_selector_name(selector), plugin,
				is_node ? "TaskPlugin" : "JobSubmitPlugins");
	}
}

/* Appends JobSubmitPlugins, with the memory filter moved to the front. */
static void format_routing_order(struct fw_string_buffer *order)
{
	const char *list = slurm_conf.job_submit_plugins;

	fw_append_format(order, MEMORY_FILTER);
	for (struct fw_span name; consume_plugin_name(&list, &name);)
		if (!fw_span_equals_string(name, MEMORY_FILTER))
			fw_append_format(order, ",%.*s", FW_QUOTE(name));
}

static void check_filter_order(struct fw_reporter reporter, const struct config *config)
{
	const char *list = slurm_conf.job_submit_plugins;
	FW_SCOPED_BUFFER struct fw_string_buffer order = {};

	if (!config->has_routes || !has_plugin(list, MEMORY_FILTER))
		return;
	format_routing_order(&order);
	for (struct fw_span name;
	     consume_plugin_name(&list, &name) && !fw_span_equals_string(name, MEMORY_FILTER);)
		if (!fw_span_equals_string(name, RESERVATION_FILTER))
			report_diagnostic(
				reporter, FW_WARNING, "order",
				"fairway.conf has routes, but %.*s runs before " MEMORY_FILTER
				" and never sees the partition that a job is routed to. Set "
				"JobSubmitPlugins=%.400s",
				FW_QUOTE(name), fw_get_string(&order));
}

void check_fairway_conf(struct fw_reporter reporter, struct config *config)
{
	load_config_with_options(config, (struct config_options){
						 .report_error = report_config_error,
						 .context = &reporter,
						 .max_reported_errors = MAX_REPORTED_ERRORS,
					 });
	check_unused_lines(reporter, config);
	check_filter_order(reporter, config);
}
