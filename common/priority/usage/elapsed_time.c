#include "common/priority/usage/elapsed_time.h"

static int64_t clamp_seconds(int64_t seconds, int64_t max_seconds)
{
	if (seconds > max_seconds)
		seconds = max_seconds;
	return seconds < 0 ? 0 : seconds;
}

/* Returns the seconds of run up to until, excluding the time that it was suspended. */
static int64_t get_run_seconds(const struct fw_run *run, time_t until)
{
	if (!run->start_time)
		return 0;
	if (run->end_time && until > run->end_time)
		until = run->end_time;
	if (!run->suspend_time)
		return clamp_seconds(until - run->start_time, INT64_MAX);
	/* Slurm records only the latest suspend or resume, so this is exact for one suspension. */
	if (until < run->suspend_time)
		return clamp_seconds(until - run->start_time, run->pre_suspend_seconds);
	return run->pre_suspend_seconds + (run->is_suspended ? 0 : until - run->suspend_time);
}

struct fw_elapsed_counter fw_create_elapsed_counter(const struct fw_run *run, time_t charged_until)
{
	return (struct fw_elapsed_counter){ .run = *run,
					    .charged_seconds =
						    get_run_seconds(run, charged_until) };
}

static int64_t consume_seconds(struct fw_elapsed_counter *counter, time_t until)
{
	int64_t seconds = clamp_seconds(
		get_run_seconds(&counter->run, until) - counter->charged_seconds, INT64_MAX);

	counter->charged_seconds += seconds;
	return seconds;
}

/* A requeue clears suspend_time while the job's record still has the run. */
static void update_run(struct fw_run *stored, const struct fw_run *current)
{
	if (current->suspend_time || !stored->suspend_time)
		*stored = *current;
	else
		stored->end_time = current->end_time;
}

struct fw_elapsed_seconds fw_consume_elapsed_seconds(struct fw_elapsed_counter *counter,
						     const struct fw_run *run, time_t until)
{
	struct fw_elapsed_seconds seconds = {};

	if (run->start_time != counter->run.start_time) {
		seconds.previous = consume_seconds(counter, run->last_active_time);
		*counter = fw_create_elapsed_counter(run, 0);
	} else {
		bool is_resized = run->resize_time != counter->run.resize_time;

		update_run(&counter->run, run);
		if (is_resized)
			seconds.previous = consume_seconds(counter, run->resize_time);
	}
	seconds.current = consume_seconds(counter, until);
	return seconds;
}
