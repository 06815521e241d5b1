/*
 * The options of the sbatch, salloc or srun that loaded the SPANK plugin.
 */
#ifndef FAIRWAY_COMPAT_CLIENT_OPTIONS_H
#define FAIRWAY_COMPAT_CLIENT_OPTIONS_H

#include "plugins/compat/slurm.h"

#include <dlfcn.h>
#include <src/common/slurm_opt.h>

/*
 * Whether the option called name is set from any source; true if that is unknown. Each command
 * exports its options as the symbol opt. Only its address is used, so its layout does not matter.
 */
static inline bool compat_is_option_set(const char *name)
{
	slurm_opt_t *options = dlsym(RTLD_DEFAULT, "opt");

	return !options || slurm_option_isset(options, name);
}

#endif
