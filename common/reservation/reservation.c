#include "common/reservation/reservation.h"

const struct fw_reservation *fw_find_reservation(const struct fw_cluster *cluster,
						 struct fw_span name)
{
	(void)fw_charge_deadline(cluster->deadline, 5 * cluster->reservation_count);
	for (size_t i = 0; i < cluster->reservation_count; i++)
		if (fw_span_equals_string(name, cluster->reservations[i].name))
			return &cluster->reservations[i];
	return nullptr;
}

const struct fw_partition *fw_find_reservation_partition(const struct fw_cluster *cluster,
							 const struct fw_reservation *reservation)
{
	if (reservation && reservation->partition)
		return fw_find_partition(cluster, fw_make_span(reservation->partition));
	return fw_find_default_partition(cluster);
}

bool fw_are_jobs_confined(const struct fw_reservation *reservation)
{
	return reservation && !reservation->flex && !reservation->any_nodes &&
	       !reservation->has_variable_nodes;
}

struct fw_reservation_rule fw_look_up_reservation_rule(const struct fw_cluster *cluster,
						       struct fw_span name)
{
	return cluster->get_reservation_rule ? cluster->get_reservation_rule(cluster->rules, name)
					     : (struct fw_reservation_rule){};
}

time_t fw_get_kill_time(const struct fw_cluster *cluster, time_t end)
{
	return cluster->overrun_minutes == FW_UNLIMITED
		       ? FW_FOREVER
		       : end + ((time_t)cluster->overrun_minutes * 60);
}

bool fw_is_slurm_user(const struct fw_cluster *cluster, uid_t uid)
{
	return uid == 0 || uid == cluster->slurm_uid;
}

bool fw_may_overlap(const struct fw_reservation *reservation)
{
	return reservation->maint || reservation->overlap;
}

bool fw_has_node_precedence(const struct fw_reservation *reservation,
			    const struct fw_reservation *other)
{
	return reservation->maint || (reservation->overlap && !other->maint);
}
