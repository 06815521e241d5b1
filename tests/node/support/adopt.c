/*
 * adopt JOB COMMAND...: runs a command in a job's extern step, as pam_slurm_adopt does with an ssh
 * session.
 */
#include "plugins/compat/slurm.h"

#include <src/common/stepd_api.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	slurm_step_id_t step = { .step_id = SLURM_EXTERN_CONT, .step_het_comp = NO_VAL };
	uint16_t protocol;
	int descriptor;

	if (argc < 3)
		return 2;
	slurm_init(nullptr);
	step.job_id = (uint32_t)strtoul(argv[1], nullptr, 10);
	descriptor = stepd_connect(nullptr, nullptr, &step, &protocol);
	if (descriptor >= 0 && !stepd_add_extern_pid(descriptor, protocol, getpid()))
		execvp(argv[2], &argv[2]);
	perror("adopt");
	return 1;
}
