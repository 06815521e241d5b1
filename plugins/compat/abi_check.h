/*
 * Compares the sizes of Slurm's structs in the running daemon with those that the plugin was built
 * for. Slurm's loader checks only the release number, and a vendor's patch can change a struct
 * under the same number. Each check logs a mismatch and returns false. Equal sizes do not prove
 * equal layouts.
 */
#ifndef FAIRWAY_COMPAT_ABI_CHECK_H
#define FAIRWAY_COMPAT_ABI_CHECK_H

#include "plugins/compat/slurm.h"

[[nodiscard]] bool abi_check_size(const char *type_name, size_t actual_size, size_t expected_size);

/* record is nullptr or a pointer from xmalloc. The message names its type as *record. */
#define ABI_CHECK_RECORD(record)                                                                   \
	(!(record) || abi_check_size("*" #record, xsize(record), sizeof(*(record))))

/* Checks the structs that any daemon can measure when it loads a plugin. */
[[nodiscard]] bool abi_check_library(void);

/* The same in slurmctld, with job_record_t from 24.05. */
[[nodiscard]] bool abi_check_controller(void);

enum abi_record_kind : unsigned {
	ABI_JOB = 1 << 0,
	ABI_NODE = 1 << 1,
	ABI_PARTITION = 1 << 2,
	ABI_RESERVATION = 1 << 3,
};

/*
 * Returns false if a kind in the mask kinds has a mismatch. Each kind is measured once, by the
 * first call that finds a record of it, so call this before each read of such records. A
 * mismatch is logged once and is permanent. A measured kind costs no more than an atomic load.
 *
 * Thread-safe. Needs the read lock of each kind; the node lock guards the reservations.
 */
bool abi_check_record_kinds(unsigned kinds);

/* The same for all four kinds. Needs the job, node and partition read locks. */
bool abi_check_all_records(void);

#endif
