/*
 * print_binding FIELD...: prints a task's rank, and then for each field:
 *
 *   cpus    the CPUs that it may run on
 *   nodes   their NUMA nodes
 *   policy  its memory policy
 *   gpus    the numbers of the files in /run/gpu-files that it may open
 *   other   that variable
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Prints a column of the first line of path that starts with key, or of any line for nullptr. */
static void print_column(const char *path, const char *key, int column)
{
	FILE *file = fopen(path, "r");
	char line[4096];

	while (file && fgets(line, sizeof(line), file)) {
		char *token = strtok(line, " \t\n");

		if (key && strcmp(token, key) != 0)
			continue;
		while (column--)
			token = strtok(nullptr, " \t\n");
		printf("%s", token);
		break;
	}
	if (file)
		(void)fclose(file);
}

static void print_nodes(void)
{
	const char *separator = "";
	cpu_set_t mask;

	(void)sched_getaffinity(0, sizeof(mask), &mask);
	for (int node = 0; node < 4; node++) {
		int is_used = 0;

		for (int cpu = 0; cpu < 16; cpu++) {
			char link[64];

			(void)snprintf(link, sizeof(link), "/sys/devices/system/cpu/cpu%d/node%d",
				       cpu, node);
			is_used |= CPU_ISSET((size_t)cpu, &mask) && !access(link, F_OK);
		}
		if (is_used) {
			printf("%s%d", separator, node);
			separator = ",";
		}
	}
}

/* A file without a driver gives ENXIO, and one that a cgroup denies gives EPERM. */
static void print_gpus(void)
{
	FILE *list = fopen("/run/gpu-files", "r");
	const char *separator = "";
	char path[64];

	for (int gpu = 0; list && fscanf(list, "%63s", path) == 1; gpu++) {
		if (open(path, O_RDWR | O_NONBLOCK | O_NOCTTY) >= 0 || errno != EPERM) {
			printf("%s%d", separator, gpu);
			separator = ",";
		}
	}
	printf("%s", *separator ? "" : "-");
	if (list)
		(void)fclose(list);
}

int main(int argc, char **argv)
{
	printf("%s", getenv("SLURM_PROCID") ?: "-");
	for (int i = 1; i < argc; i++) {
		printf(" ");
		if (!strcmp(argv[i], "cpus"))
			print_column("/proc/self/status", "Cpus_allowed_list:", 1);
		else if (!strcmp(argv[i], "nodes"))
			print_nodes();
		else if (!strcmp(argv[i], "policy"))
			print_column("/proc/self/numa_maps", nullptr, 1);
		else if (!strcmp(argv[i], "gpus"))
			print_gpus();
		else
			printf("%s", getenv(argv[i]) ?: "-");
	}
	printf("\n");
	return 0;
}
