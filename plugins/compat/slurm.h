/*
 * Slurm's internal headers, under one set of names for every supported release. Adapters include
 * this, and of Slurm's own headers only the public spank.h.
 */
#ifndef FAIRWAY_COMPAT_SLURM_H
#define FAIRWAY_COMPAT_SLURM_H

#include "config.h"

#include <slurm/slurm.h>

#define SLURM_AT_LEAST(major, minor) (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, 0))
#define SLURM_AT_LEAST_PATCH(major, minor, patch)                                                  \
	(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, patch))

#include <src/common/assoc_mgr.h>
#include <src/common/bitstring.h>
#include <src/common/env.h>
#include <src/common/hostlist.h>
#include <src/common/list.h>
#include <src/common/log.h>
#include <src/common/parse_config.h>
#include <src/common/parse_time.h>
#include <src/common/proc_args.h>
#include <src/common/read_config.h>
#include <src/common/run_in_daemon.h>
#include <src/common/slurm_protocol_api.h>
#include <src/common/slurm_resource_info.h>
#include <src/common/slurmdb_defs.h>
#include <src/common/uid.h>
#include <src/common/xhash.h>
#include <src/common/xmalloc.h>
#include <src/common/xstring.h>
#include <src/slurmctld/acct_policy.h>
#include <src/slurmctld/licenses.h>
#include <src/slurmctld/locks.h>
#include <src/slurmctld/reservation.h>
#include <src/slurmctld/slurmctld.h>

#if SLURM_AT_LEAST(23, 2)
#include <src/interfaces/mcs.h>
#include <src/interfaces/priority.h>
#include <src/interfaces/site_factor.h>
#else
#include <src/common/site_factor.h>
#include <src/common/slurm_mcs.h>
#include <src/common/slurm_priority.h>

typedef struct job_details job_details_t;
typedef struct xlist list_t;
typedef struct listIterator list_itr_t;
typedef priority_factors_object_t priority_factors_t;
#endif

#if SLURM_AT_LEAST(23, 11)
typedef hostlist_t *host_list;
#else
typedef hostlist_t host_list;
#endif

/* Frees a result of hostlist_shift. */
#if SLURM_AT_LEAST(26, 11)
#define free_host_name xfree_ptr
#else
#define free_host_name free
#endif

/* What the key callback of xhash_init points to. */
#if SLURM_AT_LEAST(26, 11)
typedef const void *hash_key;
#else
typedef const char *hash_key;
#endif

/* Whether the scheduler may round a job down to fewer CPUs than it needs. */
#define SLURM_MAY_UNDERALLOCATE_CPUS (!SLURM_AT_LEAST(24, 11))
/* Whether the scheduler may count MaxCPUsPerNode in cores, and allocate all their threads. */
#define SLURM_MAX_CPUS_MAY_COUNT_CORES (!SLURM_AT_LEAST(24, 11))
/* Whether a --nodelist longer than --nodes is a list of candidate nodes. */
#define SLURM_ALLOWS_NODELIST_SUBSET SLURM_AT_LEAST(23, 2)
/* Whether --gpus-per-task ignores where a task runs. */
#define SLURM_ASSIGNS_GPUS_BY_RANK (!SLURM_AT_LEAST(23, 11))
/* Whether the scheduler sorts a job in one partition by its priority in each of several QOS. */
#define SLURM_SORTS_BY_QOS_ROWS SLURM_AT_LEAST(26, 11)
/* Whether the day of a WEEKDAY or WEEKEND window is that of its start, and must match the flag. */
#define SLURM_RECURS_BY_START_DAY SLURM_AT_LEAST(26, 11)
/* Whether the interactive step of salloc gets a CPU mask on a whole node too. */
#define SLURM_BINDS_INTERACTIVE_STEP SLURM_AT_LEAST(25, 11)

/* The last arguments of the parsers of --cpu-bind, --mem-bind and --hint. */
#if SLURM_AT_LEAST(26, 11)
#define BIND_PARSER_OUTPUT(flags) (flags), nullptr
#else
#define BIND_PARSER_OUTPUT(flags) (flags)
#endif

#define SLURM_GPU_TRES (SLURM_AT_LEAST(23, 11) ? "gres/gpu" : "gres:gpu")
/* The maximum number of components of a heterogeneous job. */
#define SLURM_MAX_HET_COMPONENTS 128

/* --cpu-bind=rank, which later releases accept and ignore. */
#if SLURM_AT_LEAST(24, 11)
#define SLURM_BIND_RANK 0
#else
#define SLURM_BIND_RANK CPU_BIND_RANK
#endif

/* Whether the job size factor counts the nodes that exist, not the slots of the node table. */
#define SLURM_COUNTS_ONLY_ACTIVE_NODES SLURM_AT_LEAST(23, 2)

#if SLURM_AT_LEAST(24, 5)
#define get_job_reason_name job_state_reason_string
#else
#define get_job_reason_name job_reason_string
#endif

#if SLURM_AT_LEAST(24, 11)
#define JOB_ROW_NAMES priority_array_names
#else
#define JOB_ROW_NAMES priority_array_parts
#endif

#if SLURM_AT_LEAST(25, 11)
#define CR_CORE SELECT_CORE
#define CR_CORE_DEFAULT_DIST_BLOCK SELECT_CORE_DEFAULT_DIST_BLOCK
#define CR_MEMORY SELECT_MEMORY
#define CR_ONE_TASK_PER_CORE SELECT_ONE_TASK_PER_CORE
#define CR_SOCKET SELECT_SOCKET
/* The job's id in a job description, a launch request or the response to a submission. */
#define MESSAGE_JOB_ID step_id.job_id
#else
#define MESSAGE_JOB_ID job_id
#endif

/* The same in a row for sprio. */
#if SLURM_AT_LEAST(26, 5)
#define ROW_JOB_ID step_id.job_id
#else
#define ROW_JOB_ID job_id
#endif

/* Whether a NodeName line has Parameters, which add to SlurmdParameters, and their value. */
#define SLURM_HAS_NODE_PARAMETERS SLURM_AT_LEAST(25, 11)
#if SLURM_HAS_NODE_PARAMETERS
#define NODE_LINE_PARAMETERS(line) ((line)->parameters)
#else
#define NODE_LINE_PARAMETERS(line) ((char *)nullptr)
#endif

/* whole_node is a bit mask from 24.05, and an enumeration before. */
#define REQUIRES_WHOLE_NODES(details)                                                              \
	(SLURM_AT_LEAST(24, 5) ? (details)->whole_node & WHOLE_NODE_REQUIRED                       \
			       : (details)->whole_node == WHOLE_NODE_REQUIRED)

/* The QOS list that job requested, or nullptr. */
#if SLURM_AT_LEAST(24, 11)
#define GET_QOS_LIST(job) ((job)->qos_list ? (job)->details->qos_req : nullptr)
#else
#define GET_QOS_LIST(job) ((char *)nullptr)
#endif

/* Rows for the table in priority_flags.c. */
#if SLURM_AT_LEAST(25, 5)
#define SLURM_NEWER_PRIORITY_FLAGS { "MAX_TRES_GRES", PRIORITY_FLAGS_MAX_TRES_GRES, false },
#else
#define SLURM_NEWER_PRIORITY_FLAGS
#endif

/* Each plugin defines these for Slurm's loader. Slurm's headers declare plugin_type. */
extern const char plugin_name[];
extern const uint32_t plugin_version;

/* Logs at info level, without the function name that Slurm's info() adds. */
#define log_plain_info(...) log_var(LOG_LEVEL_INFO, __VA_ARGS__)

#ifndef CONF_FLAG_ASRU
#define CONF_FLAG_ASRU CTL_CONF_ASRU
#endif

/*
 * sshare loads the priority plugin and lacks slurmctld's variables. A function may stay unresolved
 * until it is called, but data must be weak, and no slurmctld function may have its address taken.
 */
#pragma weak accounting_enforce
#pragma weak acct_db_conn
#pragma weak cluster_cpus
#pragma weak job_list
#pragma weak last_job_update
#pragma weak last_part_update
#pragma weak part_list
#pragma weak resv_list
#pragma weak slurmctld_config
#pragma weak slurmctld_diag_stats
#pragma weak slurmctld_tres_cnt

#endif
