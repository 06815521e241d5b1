#include "contrib/fairway/client/node/gres_conf.h"

#include <stdlib.h>

#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"

/* The options of one line. */
struct gres_line {
	char *node_names; /* nullptr for all nodes */
	char *name;
	char *autodetect;
	struct gres_gpu gpu;
};

static uint32_t find_link_index(const char *links)
{
	uint32_t index = 0;

	for (struct fw_span link; fw_read_list_item(&links, &link); index++)
		if (fw_span_equals_string(link, "-1"))
			return index;
	return UINT32_MAX;
}

static void store_option(struct gres_line *line, const char *key, char *value)
{
	if (!xstrcasecmp(key, "NodeName")) {
		line->node_names = value;
	} else if (!xstrcasecmp(key, "Name")) {
		line->name = value;
	} else if (!xstrcasecmp(key, "AutoDetect")) {
		line->autodetect = value;
	} else if (!xstrcasecmp(key, "Cores") || !xstrcasecmp(key, "CPUs")) {
		line->gpu.cores = value;
	} else if (xstrcasestr(key, "File")) {
		line->gpu.files = value;
		line->gpu.has_multiple_files = !xstrcasecmp(key, "MultipleFiles");
	} else if (xstrcasecmp(key, "Count")) {
		xstrfmtcat(line->gpu.other_options, " %s=%s", key, value);
	}
	if (!xstrcasecmp(key, "Type"))
		line->gpu.type = value;
	if (!xstrncasecmp(key, "Link", strlen("Link")))
		line->gpu.link_index = find_link_index(value);
}

/* Any key is accepted, since each release adds some. Slurm allows spaces around = and quotes. */
static int parse_line(void **result, [[maybe_unused]] slurm_parser_enum_t type, const char *key,
		      const char *value, [[maybe_unused]] const char *text, char **rest)
{
	struct gres_line *line = xmalloc(sizeof(*line));
	char *options = xstrdup(*rest);
	char *position = nullptr;

	line->gpu.link_index = UINT32_MAX;
	store_option(line, key, xstrdup(value));
	for (char *name = strtok_r(options, "= \t\r\n", &position); name;
	     name = strtok_r(nullptr, "= \t\r\n", &position))
		store_option(line, name, strtok_r(nullptr, "=\" \t\r\n", &position) ?: xstrdup(""));
	*rest += strlen(*rest);
	*result = line;
	return 1;
}

static void add_gpu(struct gres_conf *gres, struct gres_gpu gpu, char *files)
{
	gpu.files = files;
	if (gres->gpu_count < FW_MAX_GPUS)
		gres->gpus[gres->gpu_count++] = gpu;
}

static void apply_line(struct gres_conf *gres, const struct gres_line *line)
{
	host_list files;

	gres->autodetect = line->autodetect ?: gres->autodetect;
	if (xstrcasecmp(line->name, "gpu") || !line->gpu.files)
		return;
	if (line->gpu.has_multiple_files) {
		add_gpu(gres, line->gpu, line->gpu.files);
		return;
	}
	files = hostlist_create(line->gpu.files);
	for (char *file; files && (file = hostlist_shift(files));)
		add_gpu(gres, line->gpu, file);
}

static void apply_lines(struct gres_conf *gres, const s_p_hashtbl_t *table, const char *key,
			const char *node_name)
{
	struct gres_line **lines = nullptr;
	int count = 0;

	(void)s_p_get_array((void ***)&lines, &count, key, table);
	for (int i = 0; i < count; i++)
		if (!lines[i]->node_names || has_host(lines[i]->node_names, node_name))
			apply_line(gres, lines[i]);
}

/* Slurm uses the GPUs that match the items of node_gres, in that order, and ignores the rest. */
static void select_listed_gpus(struct gres_conf *gres, const char *node_gres)
{
	struct gres_conf unfiltered = *gres;

	*gres = (struct gres_conf){ .autodetect = unfiltered.autodetect };
	for (struct fw_tres_item item; fw_parse_next_tres(&node_gres, &item);) {
		for (uint32_t i = 0; item.count && i < unfiltered.gpu_count; i++) {
			struct gres_gpu *gpu = &unfiltered.gpus[i];

			if (!fw_span_equals_string_ignore_case(item.name, "gpu") || !gpu->files ||
			    (item.type.length &&
			     !fw_span_equals_ignore_case(item.type, fw_make_span(gpu->type))))
				continue;
			add_gpu(gres, *gpu, gpu->files);
			gpu->files = nullptr;
			item.count--;
		}
	}
}

/* Under AutoDetect, Slurm numbers GPUs by their Links, and otherwise by their files. */
static int compare_gpus(const void *left, const void *right)
{
	const struct gres_gpu *a = left;
	const struct gres_gpu *b = right;

	return FW_COMPARE(a->link_index, b->link_index) ?: strverscmp(a->files, b->files);
}

bool read_gres_conf(struct gres_conf *gres, const struct slurm_node *node,
		    struct fw_string_buffer *error)
{
	static s_p_options_t options[] = {
		{ .key = "AutoDetect", .type = S_P_STRING },
		{ .key = "Name", .type = S_P_ARRAY, .handler = parse_line },
		{ .key = "NodeName", .type = S_P_ARRAY, .handler = parse_line },
		{}
	};
	s_p_hashtbl_t *table = s_p_hashtbl_create(options);
	char *path = get_extra_conf_path("gres.conf");

	*gres = (struct gres_conf){};
	if (access(path, F_OK))
		return true;
	if (s_p_parse_file(table, nullptr, path, 0, nullptr)) {
		fw_append_format(error, "Slurm cannot parse %.200s; \"slurmd -G\" names the line.",
				 path);
		return false;
	}
	(void)s_p_get_string(&gres->autodetect, "AutoDetect", table);
	apply_lines(gres, table, "Name", node->name);
	apply_lines(gres, table, "NodeName", node->name);
	if (!xstrcasecmp(gres->autodetect, "off"))
		gres->autodetect = nullptr;
	select_listed_gpus(gres, node->line->gres);
	if (gres->autodetect)
		qsort(gres->gpus, gres->gpu_count, sizeof(*gres->gpus), compare_gpus);
	return true;
}
