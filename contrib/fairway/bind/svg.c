/*
 * A band for each NUMA node: its cores in their cache groups, then its GPUs. A thread is a cell in
 * its task's colour. Only numbers are written, so nothing needs escaping.
 */
#include "contrib/fairway/bind/output.h"

#include <stdlib.h>

#include "common/util/value_format.h"
#include "contrib/fairway/output/status.h"
#include "contrib/fairway/output/svg.h"

/* Sizes in pixels. */
enum : int {
	WIDTH = 1000,
	MARGIN = 12,
	CELL_WIDTH = 34,
	CELL_HEIGHT = 30,
	CORE_GAP = 3,
	CACHE_GAP = 14,
	GPU_WIDTH = 234,
	LINE_HEIGHT = 24,
	FONT_SIZE = 13,
};

struct svg_writer {
	const struct step_binding *binding;
	FILE *file;
	int x;
	int y;
	int row_height;
};

static struct fw_short_string get_owner_colour(int owner)
{
	static const struct fw_short_string others[] = { [-OWNER_NONE] = { "#fff" },
							 [-OWNER_SEVERAL] = { "#ffd9a0" },
							 [-OWNER_OUTSIDE] = { "#bbb" } };
	struct fw_short_string colour;

	if (owner < 0)
		return others[-owner];
	/* A hue step of 137 degrees, the golden angle, makes adjacent tasks distinct. */
	(void)snprintf(colour.chars, sizeof(colour.chars), "hsl(%d,70%%,78%%)",
		       ((owner * 137) + 205) % 360);
	return colour;
}

static void end_row(struct svg_writer *writer)
{
	writer->y += writer->row_height ? writer->row_height + (2 * CORE_GAP) : 0;
	writer->x = 2 * MARGIN;
	writer->row_height = 0;
}

static void reserve_space(struct svg_writer *writer, int width, int height)
{
	if (writer->x + width > WIDTH - (2 * MARGIN))
		end_row(writer);
	if (height > writer->row_height)
		writer->row_height = height;
}

static void draw_box(const struct svg_writer *writer, int y, int width, int height, int owner)
{
	(void)fprintf(writer->file,
		      "<rect x='%d' y='%d' width='%d' height='%d' fill='%s' stroke='#555'/>\n",
		      writer->x, y, width, height, get_owner_colour(owner).chars);
}

static void draw_thread(const struct svg_writer *writer, int y, const struct fw_cpu *cpu)
{
	int owner = find_cpu_owner(writer->binding, cpu);

	draw_box(writer, y, CELL_WIDTH, CELL_HEIGHT, owner);
	(void)fprintf(writer->file, "<text x='%d' y='%d' font-size='8' fill='#444'>%u</text>\n",
		      writer->x + 2, y + 9, cpu->id[FW_THREAD]);
	if (owner >= 0)
		(void)fprintf(writer->file, "<text x='%d' y='%d' text-anchor='middle'>%d</text>\n",
			      writer->x + (CELL_WIDTH / 2), y + 24, owner);
}

static int count_cores(const struct step_binding *binding, const struct fw_cpu *cpu,
		       const struct fw_cpu *end)
{
	int cores = 0;

	for (; cpu < end; cores++)
		cpu = find_group_end(binding, cpu, FW_CORE);
	return cores;
}

static void draw_cache_group(struct svg_writer *writer, const struct fw_cpu *cpu,
			     const struct fw_cpu *end)
{
	reserve_space(writer, count_cores(writer->binding, cpu, end) * (CELL_WIDTH + CORE_GAP), 0);
	while (cpu < end) {
		const struct fw_cpu *next = find_group_end(writer->binding, cpu, FW_CORE);

		reserve_space(writer, CELL_WIDTH, (int)(next - cpu) * CELL_HEIGHT);
		for (int y = writer->y; cpu < next; cpu++, y += CELL_HEIGHT)
			draw_thread(writer, y, cpu);
		writer->x += CELL_WIDTH + CORE_GAP;
	}
	writer->x += CACHE_GAP;
}

static hwloc_bitmap_t find_gpu_tasks(const struct step_binding *binding, uint32_t gpu)
{
	hwloc_bitmap_t tasks = fw_create_set();

	for (uint32_t task = 0; task < binding->task_count; task++)
		if (binding->gpus[task] >> gpu & 1)
			hwloc_bitmap_set(tasks, task);
	return tasks;
}

static void draw_gpu(struct svg_writer *writer, uint32_t gpu)
{
	FW_SCOPED_SET hwloc_bitmap_t tasks = find_gpu_tasks(writer->binding, gpu);
	struct fw_range_list list = fw_format_ranges(tasks);
	int owner = fw_count_members(tasks) > 1 ? OWNER_SEVERAL : hwloc_bitmap_first(tasks);

	static_assert(OWNER_NONE == -1, "hwloc_bitmap_first returns -1 for an empty set");
	reserve_space(writer, GPU_WIDTH, LINE_HEIGHT);
	draw_box(writer, writer->y, GPU_WIDTH, LINE_HEIGHT, owner);
	(void)fprintf(writer->file, "<text x='%d' y='%d'>GPU %u: ", writer->x + 6, writer->y + 17,
		      gpu);
	if (owner == OWNER_NONE)
		(void)fputs("unused</text>\n", writer->file);
	else
		(void)fprintf(writer->file, "task%s %.16s%s</text>\n", owner < 0 ? "s" : "",
			      list.chars, strlen(list.chars) > 16 ? "..." : "");
	writer->x += GPU_WIDTH + CORE_GAP;
}

static void draw_numa_node(struct svg_writer *writer, const struct fw_cpu *cpu,
			   const struct fw_cpu *end)
{
	uint64_t gpus = find_local_gpus(writer->binding, cpu);
	int top = writer->y;

	(void)fprintf(writer->file,
		      "<text x='%d' y='%d' font-weight='bold'>Package %u, NUMA node %u</text>\n",
		      writer->x, top + 17, cpu->id[FW_PACKAGE], cpu->id[FW_NUMA]);
	writer->y += LINE_HEIGHT;
	for (const struct fw_cpu *next; cpu < end; cpu = next) {
		next = find_group_end(writer->binding, cpu, FW_CACHE);
		draw_cache_group(writer, cpu, next);
	}
	end_row(writer);
	for (; gpus; gpus &= gpus - 1)
		draw_gpu(writer, (uint32_t)__builtin_ctzll(gpus));
	end_row(writer);
	(void)fprintf(writer->file,
		      "<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='#999'/>\n",
		      MARGIN, top, WIDTH - (2 * MARGIN), writer->y - top + CORE_GAP);
	writer->y += MARGIN;
}

/* The height is known only at the end, so the body is drawn first. */
void write_binding_svg(const struct step_binding *binding, FILE *file)
{
	const struct fw_topology *topology = &binding->node->topology;
	char *body = nullptr;
	size_t length;
	struct svg_writer writer = { binding, open_memstream(&body, &length), 2 * MARGIN, MARGIN,
				     0 };

	for (const struct fw_cpu *cpu = topology->cpus, *next;
	     writer.file && cpu < &topology->cpus[topology->cpu_count]; cpu = next) {
		next = find_group_end(binding, cpu, FW_NUMA);
		draw_numa_node(&writer, cpu, next);
	}
	if (!writer.file || fclose(writer.file))
		exit_with_error(STATUS_UNAVAILABLE, "out of memory");
	begin_svg(file, WIDTH, writer.y + LINE_HEIGHT, FONT_SIZE, "#f6f6f6");
	(void)fprintf(
		file,
		"%s<text x='%d' y='%d'>A column is a core; gaps separate cache groups. A cell has "
		"its CPU and its task. White: no task. Orange: several. Grey: not the step's."
		"</text>\n",
		body, MARGIN, writer.y + MARGIN);
	end_svg(file);
	free(body);
}
