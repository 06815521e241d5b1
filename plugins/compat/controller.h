/*
 * Services of slurmctld whose names or arguments differ between releases.
 */
#ifndef FAIRWAY_COMPAT_CONTROLLER_H
#define FAIRWAY_COMPAT_CONTROLLER_H

#include "plugins/compat/identity.h"

/* The node count that the job size factor divides by. Needs the node lock. */
uint32_t compat_get_node_count(void);

/* Whether sender is an operator or an administrator. May take the user lock. */
bool compat_is_operator(rpc_sender sender);

/*
 * These three are for sprio's request. They take the association and user locks, in the releases
 * where that request does not hold them.
 */
bool compat_is_sprio_operator(rpc_sender sender);
bool compat_is_coordinator(rpc_sender sender, char *account);
bool compat_has_mcs_label(rpc_sender sender, char *label);

/* Returns false if the configured site_factor plugin cannot be loaded. */
[[nodiscard]] bool compat_load_site_factor(void);
void compat_reconfigure_site_factor(void);
void compat_unload_site_factor(void);

#endif
