/*
 * Each user has a column, in the order of the tree, below one band for each ancestor account. In
 * the plot, a line joins the user's old factor to the new one. Labels are drawn only where they
 * fit, so the chart is legible for twenty users and for thousands.
 */
#include "contrib/fairway/preview/priority_diff_svg.h"

#include <math.h>
#include <stdlib.h>

#include "common/priority/fairshare/share_levels.h"
#include "contrib/fairway/output/status.h"
#include "contrib/fairway/output/svg.h"

/* In pixels. */
static constexpr int WIDTH = 1400;
static constexpr int LEFT_MARGIN = 50;
static constexpr int RIGHT_MARGIN = 20;
static constexpr int TOP_MARGIN = 62;
static constexpr int BOTTOM_MARGIN = 100;
static constexpr int BAND_HEIGHT = 22;
static constexpr int PLOT_HEIGHT = 400;
static constexpr int CHARACTER_WIDTH = 7;

static constexpr uint32_t MAX_BANDS = 6;
static constexpr size_t AXIS_SECTION_COUNT = 8;

#define INCREASE_COLOR "#0b6fb8"
#define DECREASE_COLOR "#d1495b"
#define UNCHANGED_COLOR "#777"

struct node_layout {
	uint32_t first_column;
	uint32_t user_count;
	uint32_t depth;
	uint32_t used_columns; /* by the children laid out so far */
};

struct chart {
	const struct assoc_info *assoc_info;
	const struct config_overrides *overrides;
	FILE *file;
	struct node_layout *layouts;
	double column_width;
	int plot_top;
};

static int compare_node_names(const void *left, const void *right, void *records)
{
	const slurmdb_assoc_rec_t *a = ((slurmdb_assoc_rec_t **)records)[*(const uint32_t *)left];
	const slurmdb_assoc_rec_t *b = ((slurmdb_assoc_rec_t **)records)[*(const uint32_t *)right];

	return strverscmp(a->user ?: a->acct, b->user ?: b->acct);
}

/* Returns the depth of the deepest account. */
static uint32_t compute_layout(struct chart *chart, const struct fw_share_levels *levels)
{
	const struct fw_share_node *nodes = chart->assoc_info->tree.nodes;
	uint32_t *sorted = xcalloc(levels->reachable_count, sizeof(*sorted));
	struct node_layout *layouts = chart->layouts;
	uint32_t max_depth = 0;

	for (uint32_t i = levels->reachable_count; i-- > 1;) {
		uint32_t node = sorted[i] = levels->top_down[i];

		layouts[node].user_count += nodes[node].is_user;
		layouts[nodes[node].parent].user_count += layouts[node].user_count;
	}
	qsort_r(sorted + 1, levels->reachable_count - 1, sizeof(*sorted), compare_node_names,
		chart->assoc_info->records);
	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		layouts[sorted[i]].first_column = layouts[nodes[sorted[i]].parent].used_columns;
		layouts[nodes[sorted[i]].parent].used_columns += layouts[sorted[i]].user_count;
	}
	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		uint32_t node = levels->top_down[i];

		layouts[node].first_column += layouts[nodes[node].parent].first_column;
		layouts[node].depth = layouts[nodes[node].parent].depth + 1;
		max_depth = nodes[node].is_user ? max_depth : MAX(max_depth, layouts[node].depth);
	}
	xfree(sorted);
	return max_depth;
}

static double get_x_coordinate(const struct chart *chart, double column)
{
	return LEFT_MARGIN + (column * chart->column_width);
}

static double get_y_coordinate(const struct chart *chart, double factor)
{
	return chart->plot_top + ((1 - factor) * PLOT_HEIGHT);
}

static void draw_account(const struct chart *chart, uint32_t node)
{
	const struct node_layout *layout = &chart->layouts[node];
	const char *name = chart->assoc_info->records[node]->acct;
	double x = get_x_coordinate(chart, layout->first_column);
	double width = layout->user_count * chart->column_width;
	int y = TOP_MARGIN + ((int)layout->depth * BAND_HEIGHT);

	(void)fprintf(chart->file,
		      "<rect x='%.2f' y='%d' width='%.2f' height='%d' fill='#dde5ee' "
		      "stroke='#fff'><title>",
		      x, y, width, BAND_HEIGHT);
	write_svg_text(chart->file, name, 100);
	(void)fputs("</title></rect>\n", chart->file);
	if (width < 4 * CHARACTER_WIDTH)
		return;
	(void)fprintf(chart->file, "<path d='M%.2f %dv%d' stroke='#e2e2e2'/>\n", x, chart->plot_top,
		      PLOT_HEIGHT);
	(void)fprintf(chart->file, "<text x='%.2f' y='%d' text-anchor='middle'>", x + (width / 2),
		      y + 15);
	write_svg_text(chart->file, name, (int)(width / CHARACTER_WIDTH));
	(void)fputs("</text>\n", chart->file);
}

static double get_factor_change(const struct chart *chart, uint32_t node)
{
	return chart->overrides->tree.nodes[node].result.factor -
	       chart->assoc_info->tree.nodes[node].result.factor;
}

static void draw_user_label(const struct chart *chart, uint32_t node)
{
	(void)fprintf(chart->file,
		      "<text transform='translate(%.2f %d) rotate(-50)' text-anchor='end'>",
		      get_x_coordinate(chart, chart->layouts[node].first_column + 0.5) + 3,
		      chart->plot_top + PLOT_HEIGHT + 16);
	write_svg_text(chart->file, chart->assoc_info->records[node]->user, 14);
	(void)fputs("</text>\n", chart->file);
}

static void draw_user(const struct chart *chart, uint32_t node)
{
	double x = get_x_coordinate(chart, chart->layouts[node].first_column + 0.5);
	double old_y = get_y_coordinate(chart, chart->assoc_info->tree.nodes[node].result.factor);
	double new_y = get_y_coordinate(chart, chart->overrides->tree.nodes[node].result.factor);
	double radius = fmax(1.3, fmin(5, chart->column_width / 3));
	const char *color = new_y < old_y ? INCREASE_COLOR : DECREASE_COLOR;

	if (fabs(new_y - old_y) < 0.2)
		color = UNCHANGED_COLOR;
	(void)fprintf(chart->file, "<g><title>");
	write_svg_text(chart->file, chart->assoc_info->records[node]->user, 100);
	(void)fprintf(chart->file,
		      ": %+.3f</title><path d='M%.2f %.1fV%.1f' stroke='%s' stroke-width='%.2f' "
		      "opacity='.45'/>"
		      "<circle cx='%.2f' cy='%.1f' r='%.1f' fill='#bbb'/>"
		      "<circle cx='%.2f' cy='%.1f' r='%.1f' fill='%s'/></g>\n",
		      get_factor_change(chart, node), x, old_y, new_y, color,
		      fmin(3, chart->column_width), x, old_y, radius, x, new_y, radius, color);
	if (chart->column_width >= 2 * CHARACTER_WIDTH)
		draw_user_label(chart, node);
}

/* For when not all names fit: labels the user with the largest change in each section of the axis.
 */
static void draw_largest_change_labels(const struct chart *chart,
				       const struct fw_share_levels *levels)
{
	uint32_t user_count = chart->layouts[chart->assoc_info->tree.root].user_count;
	uint32_t largest_changes[AXIS_SECTION_COUNT];

	memset(largest_changes, 0xFF, sizeof(largest_changes));
	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		uint32_t node = levels->top_down[i];
		uint32_t *largest;

		if (!chart->assoc_info->tree.nodes[node].is_user ||
		    fabs(get_factor_change(chart, node)) < 0.001)
			continue;
		largest = &largest_changes[(uint64_t)chart->layouts[node].first_column *
					   AXIS_SECTION_COUNT / user_count];
		if (*largest == FW_NO_NODE ||
		    fabs(get_factor_change(chart, node)) > fabs(get_factor_change(chart, *largest)))
			*largest = node;
	}
	for (size_t i = 0; i < AXIS_SECTION_COUNT; i++)
		if (largest_changes[i] != FW_NO_NODE)
			draw_user_label(chart, largest_changes[i]);
}

static void draw_frame(const struct chart *chart, const char *title)
{
	begin_svg(chart->file, WIDTH, chart->plot_top + PLOT_HEIGHT + BOTTOM_MARGIN, 12, "#fff");
	(void)fprintf(chart->file, "<text x='%d' y='24' font-size='16' font-weight='bold'>",
		      LEFT_MARGIN);
	write_svg_text(chart->file, title, 130);
	(void)fprintf(chart->file,
		      "</text>\n<text x='%d' y='46'>Each user's fair-share factor, from <tspan "
		      "fill='#888'>old (grey)</tspan> to new: <tspan fill='" INCREASE_COLOR
		      "'>rises (blue)</tspan> or "
		      "<tspan fill='" DECREASE_COLOR
		      "'>falls (red)</tspan>. Higher starts sooner.</text>\n",
		      LEFT_MARGIN);
	for (int quarter = 0; quarter <= 4; quarter++)
		(void)fprintf(chart->file,
			      "<path d='M%d %.0fH%d' stroke='#ccc'/><text x='%d' y='%.0f' "
			      "text-anchor='end'>%.2f</text>\n",
			      LEFT_MARGIN, get_y_coordinate(chart, quarter / 4.0),
			      WIDTH - RIGHT_MARGIN, LEFT_MARGIN - 6,
			      get_y_coordinate(chart, quarter / 4.0) + 4, quarter / 4.0);
}

void write_priority_diff_svg(const struct assoc_info *assoc_info,
			     const struct config_overrides *overrides, const char *title,
			     FILE *file)
{
	struct chart chart = { .assoc_info = assoc_info,
			       .overrides = overrides,
			       .file = file,
			       .layouts = xcalloc(assoc_info->tree.count, sizeof(*chart.layouts)) };
	struct fw_share_levels levels;
	uint32_t band_count;

	if (!fw_build_share_levels(&levels, &assoc_info->tree))
		exit_with_error(STATUS_UNAVAILABLE, "out of memory");
	band_count = compute_layout(&chart, &levels) + 1;
	band_count = MIN(band_count, MAX_BANDS);
	chart.plot_top = TOP_MARGIN + ((int)band_count * BAND_HEIGHT) + 12;
	chart.column_width = (double)(WIDTH - LEFT_MARGIN - RIGHT_MARGIN) /
			     MAX(1, chart.layouts[assoc_info->tree.root].user_count);
	draw_frame(&chart, title);
	for (uint32_t i = 0; i < levels.reachable_count; i++) {
		uint32_t node = levels.top_down[i];

		if (assoc_info->tree.nodes[node].is_user)
			draw_user(&chart, node);
		else if (chart.layouts[node].user_count && chart.layouts[node].depth < band_count)
			draw_account(&chart, node);
	}
	if (chart.column_width < 2 * CHARACTER_WIDTH)
		draw_largest_change_labels(&chart, &levels);
	end_svg(file);
}
