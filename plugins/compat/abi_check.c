#include "plugins/compat/abi_check.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

static constexpr unsigned char FILL_BYTE = 0xA5;

/* Large enough for a struct that is several times larger in Slurm than in our headers. */
struct probe_buffer {
	alignas(max_align_t) unsigned char bytes[8192];
};

/* Bit masks of enum abi_record_kind. A bit is never cleared. */
static atomic_uint checked_kinds;
static atomic_uint mismatched_kinds;

bool abi_check_size(const char *type_name, size_t actual_size, size_t expected_size)
{
	if (actual_size == expected_size)
		return true;
	(void)error(
		"%s: ABI mismatch: sizeof(%s) is %zu in %s, expected %zu. Build Fairway against "
		"the source of this exact Slurm, including its patches.",
		plugin_type, type_name, actual_size,
		running_in_slurmctld() ? "slurmctld" : program_invocation_short_name,
		expected_size);
	return false;
}

#define ABI_CHECK_SIZE(type, actual_size) abi_check_size(#type, actual_size, sizeof(type))

static void *fill_probe(struct probe_buffer *probe)
{
	return memset(probe, FILL_BYTE, sizeof(*probe));
}

/* Slurm's initializers clear the whole struct, so this count is its size in Slurm. */
static size_t count_written_bytes(const struct probe_buffer *probe)
{
	size_t count = sizeof(probe->bytes);

	while (count && probe->bytes[count - 1] == FILL_BYTE)
		count--;
	return count;
}

static bool check_slurm_conf(void)
{
	const ElfW(Sym) *symbol = nullptr;
	Dl_info object_info;

	return !dladdr1(&slurm_conf, &object_info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
	       ABI_CHECK_SIZE(slurm_conf_t, symbol->st_size);
}

bool abi_check_library(void)
{
	struct probe_buffer request;
	struct probe_buffer association;
	struct probe_buffer qos;

	slurm_init_job_desc_msg(fill_probe(&request));
	slurmdb_init_assoc_rec(fill_probe(&association), false);
	slurmdb_init_qos_rec(fill_probe(&qos), false, NO_VAL);
	return check_slurm_conf() &&
	       ABI_CHECK_SIZE(job_desc_msg_t, count_written_bytes(&request)) &&
	       ABI_CHECK_SIZE(slurmdb_assoc_rec_t, count_written_bytes(&association)) &&
	       ABI_CHECK_SIZE(slurmdb_qos_rec_t, count_written_bytes(&qos));
}

static bool check_job_record(job_record_t *job)
{
	return !job || (ABI_CHECK_SIZE(job_record_t, xsize(job)) &&
			(!job->details || ABI_CHECK_SIZE(job_details_t, xsize(job->details))));
}

bool abi_check_controller(void)
{
#if SLURM_AT_LEAST(24, 5)
	job_record_t *job = job_record_create();
	bool is_compatible = check_job_record(job);

	job_record_delete(job);
	if (!is_compatible)
		return false;
#endif
	return abi_check_library();
}

static void *get_first_item(list_t *list)
{
	return list ? list_peek(list) : nullptr;
}

/* The table has empty slots where nodes were deleted or may yet be created. */
static node_record_t *get_first_node(void)
{
	for (int index = 0; index < node_record_count; index++)
		if (node_record_table_ptr[index])
			return node_record_table_ptr[index];
	return nullptr;
}

static void *get_first_record(enum abi_record_kind kind)
{
	switch (kind) {
	case ABI_JOB:
		return get_first_item(job_list);
	case ABI_NODE:
		return get_first_node();
	case ABI_PARTITION:
		return get_first_item(part_list);
	default:
		return get_first_item(resv_list);
	}
}

static bool check_record(enum abi_record_kind kind, void *record)
{
	switch (kind) {
	case ABI_JOB:
		return check_job_record(record);
	case ABI_NODE:
		return ABI_CHECK_SIZE(node_record_t, xsize(record));
	case ABI_PARTITION:
		return ABI_CHECK_SIZE(part_record_t, xsize(record));
	default:
		return ABI_CHECK_SIZE(slurmctld_resv_t, xsize(record));
	}
}

/* The mutex makes concurrent callers wait for the result, which only the first of them logs. */
static void check_kind(enum abi_record_kind kind)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	void *record = get_first_record(kind);

	if (!record)
		return;
	(void)pthread_mutex_lock(&mutex);
	if (!(checked_kinds & kind) && !check_record(kind, record))
		mismatched_kinds |= kind;
	checked_kinds |= kind;
	(void)pthread_mutex_unlock(&mutex);
}

bool abi_check_record_kinds(unsigned kinds)
{
	unsigned unchecked_kinds = kinds & ~checked_kinds;

	for (unsigned kind = 1; kind <= unchecked_kinds; kind <<= 1)
		if (unchecked_kinds & kind)
			check_kind(kind);
	return !(mismatched_kinds & kinds);
}

bool abi_check_all_records(void)
{
	return abi_check_record_kinds(ABI_JOB | ABI_NODE | ABI_PARTITION | ABI_RESERVATION);
}
