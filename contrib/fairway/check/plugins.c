/*
 * Checks the file of each plugin that slurm.conf and plugstack.conf name.
 */
#include "contrib/fairway/check/checks.h"

#include <glob.h>

#include "common/util/value_format.h"
#include "contrib/fairway/check/plugin_file.h"
#include "contrib/fairway/check/plugin_list.h"

static constexpr uint32_t MICRO_VERSION_MASK = 0xFF;
static constexpr int MAX_INCLUDE_DEPTH = 8;

struct plugin_check {
	struct fw_reporter reporter;
	uint32_t release; /* of the installed Slurm, which may be newer than this command */
	bool has_spank;
};

static struct fw_short_string format_release(uint32_t release)
{
	struct fw_short_string name;

	(void)snprintf(name.chars, sizeof(name.chars), "%u.%02u.%u", SLURM_VERSION_MAJOR(release),
		       SLURM_VERSION_MINOR(release), SLURM_VERSION_MICRO(release));
	return name;
}

static void check_release(const struct plugin_check *check, const char *path, uint32_t ignored_bits,
			  enum fw_severity severity)
{
	uint32_t release = read_plugin_version(path);

	if (!release)
		report_diagnostic(check->reporter, severity, "plugin",
				  "%.200s cannot be read as a Slurm plugin. Install it again",
				  path);
	else if ((release | ignored_bits) != (check->release | ignored_bits))
		report_diagnostic(
			check->reporter, severity, "release",
			"%.200s was built for Slurm %s, but this is %s. Build it again for this "
			"release",
			path, format_release(release).chars, format_release(check->release).chars);
}

static void check_plugin_list(const struct plugin_check *check, const char *key, const char *type,
			      const char *list)
{
	for (struct fw_span name; consume_plugin_name(&list, &name);) {
		char *file;
		char *path;

		if (fw_span_equals_string(name, "none"))
			continue;
		file = xstrdup_printf("%s_%.*s.so", type, FW_QUOTE(name));
		path = find_plugin_file(file);
		if (path)
			check_release(check, path, 0, FW_ERROR);
		else
			report_diagnostic(check->reporter, FW_ERROR, "plugin",
					  "%s needs %s, which is not in PluginDir (%.300s). "
					  "Correct the name, "
					  "install it, or add its directory to PluginDir",
					  key, file, slurm_conf.plugindir);
	}
}

/* Slurm compares a SPANK plugin's release without the micro version. */
static void check_spank_plugin(struct plugin_check *check, const char *name, bool is_required)
{
	const char *path = *name == '/' ? name : find_plugin_file(name);
	enum fw_severity severity = is_required ? FW_ERROR : FW_WARNING;

	check->has_spank |= strstr(name, "spank_fairway") != nullptr;
	if (path && !access(path, F_OK))
		check_release(check, path, MICRO_VERSION_MASK, severity);
	else
		report_diagnostic(
			check->reporter, severity, "plugin",
			"plugstack.conf names %.200s, which is missing. Install it, or remove the "
			"line",
			name);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_INCLUDE_DEPTH bounds the recursion. */
static void check_plugstack(struct plugin_check *check, const char *path, int depth)
{
	FILE *file = depth < MAX_INCLUDE_DEPTH ? fopen(path, "re") : nullptr;
	char line[4096];
	char directive[16];
	char name[sizeof(line)];

	while (file && fgets(line, sizeof(line), file)) {
		const char *directory_end = strrchr(path, '/');
		glob_t matches;

		if (sscanf(line, "%15s %4095[^# \t\r\n]", directive, name) != 2)
			continue;
		if (fw_list_contains("required,optional", fw_make_span(directive)))
			check_spank_plugin(check, name, *directive == 'r');
		if (strcmp(directive, "include") != 0 ||
		    glob(*name == '/' || !directory_end
				 ? name
				 : xstrdup_printf("%.*s/%s", (int)(directory_end - path), path,
						  name),
			 0, nullptr, &matches))
			continue;
		for (char **included = matches.gl_pathv; *included; included++)
			check_plugstack(check, *included, depth + 1);
	}
	if (file)
		(void)fclose(file);
}

bool check_plugin_files(struct fw_reporter reporter)
{
	char *reference_path = find_plugin_file("priority_basic.so");
	struct plugin_check check = { reporter,
				      reference_path ? read_plugin_version(reference_path) : 0,
				      false };

	if (!check.release) {
		report_diagnostic(
			reporter, FW_ERROR, "plugin",
			"PluginDir (%.300s) lacks Slurm's own plugins. Add their directory after a "
			"colon",
			slurm_conf.plugindir);
		check.release = SLURM_VERSION_NUMBER;
	} else if (check.release != SLURM_VERSION_NUMBER) {
		report_diagnostic(
			reporter, FW_ERROR, "release",
			"this command was built for Slurm %s, but this is %s. Build Fairway again",
			format_release(SLURM_VERSION_NUMBER).chars,
			format_release(check.release).chars);
	}
	check_plugin_list(&check, "PriorityType", "priority", slurm_conf.priority_type);
	check_plugin_list(&check, "PrioritySiteFactorPlugin", "site_factor",
			  slurm_conf.site_factor_plugin);
	check_plugin_list(&check, "JobSubmitPlugins", "job_submit", slurm_conf.job_submit_plugins);
	check_plugin_list(&check, "TaskPlugin", "task", slurm_conf.task_plugin);
	check_plugstack(&check, slurm_conf.plugstack ?: get_extra_conf_path("plugstack.conf"), 0);
	return check.has_spank;
}
