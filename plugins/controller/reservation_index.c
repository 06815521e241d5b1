#include "plugins/controller/reservation_index.h"

#include <pthread.h>
#include <string.h>

#include "plugins/records/field_values.h"

static pthread_mutex_t index_mutex = PTHREAD_MUTEX_INITIALIZER;
static xhash_t *reservations_by_name;

static void get_name_key(void *item, hash_key *key, uint32_t *length)
{
	*key = ((const slurmctld_resv_t *)item)->name;
	*length = (uint32_t)strlen(*key);
}

static int add_reservation(void *item, void *table)
{
	(void)xhash_add(table, item);
	return 0;
}

const slurmctld_resv_t *find_job_reservation(const job_desc_msg_t *job)
{
	const slurmctld_resv_t *reservation;

	if (!get_nonempty_string(job->reservation) || !resv_list)
		return nullptr;
	if (!job->het_job_offset || job->het_job_offset == NO_VAL)
		return find_resv_name(job->reservation);
	(void)pthread_mutex_lock(&index_mutex);
	if (!reservations_by_name) {
		reservations_by_name = xhash_init(get_name_key, nullptr);
		(void)list_for_each_ro(resv_list, add_reservation, reservations_by_name);
	}
	reservation = xhash_get_str(reservations_by_name, job->reservation);
	(void)pthread_mutex_unlock(&index_mutex);
	return reservation;
}

void clear_reservation_index(void)
{
	(void)pthread_mutex_lock(&index_mutex);
	xhash_free_ptr(&reservations_by_name);
	(void)pthread_mutex_unlock(&index_mutex);
}
