/*
 * Loads a node from an XML file that lstopo wrote. hwloc parses it with libxml2 if its plugin for
 * that is installed. Its built-in parser rejects a byte order mark and carriage returns.
 */
#include "contrib/fairway/client/node/node.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/util/saturating_math.h"
#include "contrib/fairway/client/child_process.h"
#include "contrib/fairway/output/status.h"

static constexpr size_t MAX_FILE_SIZE = 16 << 20;

/* PCI identifiers. */
enum : uint16_t {
	CLASS_DISPLAY = 0x03,
	CLASS_ACCELERATOR = 0x12,
	VENDOR_AMD = 0x1002,
	VENDOR_INTEL = 0x8086,
	VENDOR_NVIDIA = 0x10DE,
	DEVICE_AMD_ES1000 = 0x515E,
};

struct xml_source {
	hwloc_topology_t hwloc;
	char *text;
	size_t size; /* including the terminator, which hwloc requires */
};

static struct xml_source read_xml_file(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = xmalloc(MAX_FILE_SIZE + 1);
	size_t length = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
	size_t start;

	if (!file || ferror(file))
		exit_with_error(STATUS_BAD_USAGE, "cannot read %.200s: %s", path, strerror(errno));
	if (length > MAX_FILE_SIZE)
		exit_with_error(STATUS_BAD_USAGE, "%.200s is larger than 16 MiB", path);
	(void)fclose(file);
	/* A pasted file may start with blank lines, which XML forbids before its declaration. */
	start = strspn(text, " \t\r\n");
	/* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): strspn stops at the terminator */
	return (struct xml_source){ .text = &text[start], .size = length + 1 - start };
}

/*
 * A server's own display controller is the ES1000 or of another vendor. Of accelerators, only AMD's
 * are GPUs: Intel's are FPGAs and the like.
 */
static bool is_gpu(const struct hwloc_pcidev_attr_s *card)
{
	if (card->class_id >> 8 == CLASS_ACCELERATOR)
		return card->vendor_id == VENDOR_AMD;
	return card->class_id >> 8 == CLASS_DISPLAY &&
	       (card->vendor_id == VENDOR_NVIDIA || card->vendor_id == VENDOR_INTEL ||
		(card->vendor_id == VENDOR_AMD && card->device_id != DEVICE_AMD_ES1000));
}

/* Each partition of an AMD card is an rsmi device, and a GPU to Slurm. */
static uint32_t count_partitions(hwloc_obj_t card)
{
	uint32_t count = 0;

	for (hwloc_obj_t device = card->io_first_child; device; device = device->next_sibling)
		count += !xstrncmp(device->name, "rsmi", strlen("rsmi"));
	return count ?: 1;
}

static uint64_t get_pci_address(hwloc_obj_t card)
{
	const struct hwloc_pcidev_attr_s *pci = &card->attr->pcidev;

	return (uint64_t)pci->domain << 24 | (uint64_t)pci->bus << 16 | (uint64_t)pci->dev << 8 |
	       pci->func;
}

static int compare_pci_addresses(const void *left, const void *right)
{
	uint64_t a = get_pci_address(*(const hwloc_obj_t *)left);
	uint64_t b = get_pci_address(*(const hwloc_obj_t *)right);

	return FW_COMPARE(a, b);
}

static void add_card(struct node *node, hwloc_topology_t hwloc, hwloc_obj_t card)
{
	FW_SCOPED_SET hwloc_bitmap_t local_cpus =
		fw_copy_set(hwloc_get_non_io_ancestor_obj(hwloc, card)->cpuset);
	FW_SCOPED_SET hwloc_bitmap_t socket_cpus = fw_copy_set(local_cpus);

	fw_expand_to_groups(&node->topology, FW_NUMA, local_cpus);
	fw_expand_to_groups(&node->topology, FW_PACKAGE, socket_cpus);
	for (uint32_t count = count_partitions(card); count && node->gpu_count < FW_MAX_GPUS;
	     count--) {
		fw_add_gpu_locality(&node->gpu_locality, node->gpu_count, local_cpus);
		fw_add_gpu_locality(&node->gpu_cores, node->gpu_count++, socket_cpus);
	}
}

static void find_gpus(struct node *node, hwloc_topology_t hwloc)
{
	hwloc_obj_t cards[FW_MAX_GPUS];
	uint32_t card_count = 0;

	for (hwloc_obj_t card = nullptr;
	     card_count < FW_MAX_GPUS && (card = hwloc_get_next_pcidev(hwloc, card));)
		if (is_gpu(&card->attr->pcidev))
			cards[card_count++] = card;
	qsort(cards, card_count, sizeof(hwloc_obj_t), compare_pci_addresses);
	for (uint32_t i = 0; i < card_count; i++)
		add_card(node, hwloc, cards[i]);
}

static bool parse_xml(const struct xml_source *source)
{
	return !hwloc_topology_set_io_types_filter(source->hwloc, HWLOC_TYPE_FILTER_KEEP_ALL) &&
	       !hwloc_topology_set_xmlbuffer(source->hwloc, source->text, (int)source->size) &&
	       !hwloc_topology_load(source->hwloc);
}

static void try_parse_xml(void *source)
{
	(void)parse_xml(source);
}

/* hwloc crashes on some truncated or inconsistent files, so a child process parses it first. */
static bool is_safe_to_parse(struct xml_source *source)
{
	struct child_result child = run_in_child(try_parse_xml, source);

	(void)fclose(child.log);
	return child.is_successful;
}

void load_xml_node(struct node *node, const char *path)
{
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	struct xml_source source = read_xml_file(path);

	*node = (struct node){};
	if (!fw_init_hwloc(&source.hwloc) || !is_safe_to_parse(&source) || !parse_xml(&source))
		exit_with_error(
			STATUS_BAD_USAGE,
			"%.200s is not a topology; \"lstopo --disallowed FILE.xml\" writes one",
			path);
	if (!fw_read_topology(&node->topology, source.hwloc, &error))
		exit_with_error(STATUS_BAD_USAGE, "%.200s: %s", path, fw_get_string(&error));
	node->grid = fw_create_grid(&node->topology, FW_PACKAGE);
	node->usable_cpus = node->topology.all_cpus;
	find_gpus(node, source.hwloc);
}
