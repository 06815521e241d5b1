#include "contrib/fairway/client/connection.h"

#include "contrib/fairway/output/status.h"
#include "plugins/compat/slurm.h"

void silence_slurm_log(void)
{
	(void)log_init("fairway", (log_options_t){ .stderr_level = LOG_LEVEL_FATAL },
		       SYSLOG_FACILITY_USER, nullptr);
}

void connect_to_slurm(void)
{
	slurm_init(nullptr);
	silence_slurm_log();
}

void require_response(int result, const char *subject)
{
	if (result != SLURM_SUCCESS)
		exit_with_error(STATUS_UNAVAILABLE, "cannot get the %s from Slurm: %s", subject,
				slurm_strerror(errno));
}
