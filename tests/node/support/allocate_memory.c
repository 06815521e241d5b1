/*
 * allocate_memory [OPTION...] MIB[,MIB...]: touches memory as fast as it can. Each rank takes its
 * own amount from the list. It prints the MiB touched at each USR1 or USR2, and a line at its end.
 *
 *   -a          waits for a signal before it ends, for up to 20 seconds
 *   -f COUNT    first forks idle workers, which inherit its handlers
 *   -s          uses shared memory
 *   -t COUNT    touches the memory in this many threads
 *   -u          leaves the signals unhandled
 *   -w SECONDS  sleeps before it ends
 */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

struct options {
	bool awaits_signal;
	bool is_unhandled;
	int sharing;
	long worker_count;
	long thread_count;
	long sleep_seconds;
};

static long rank;
static long amount_mib;
static volatile char *memory;
static atomic_long touched_mib;
static atomic_bool was_signalled;

static void report_signal(int signal)
{
	long touched = touched_mib;

	/* No other stdio call is active. */
	/* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp) */
	dprintf(STDOUT_FILENO, "rank %ld: signal %d at %ld\n", rank, signal,
		touched < amount_mib ? touched : amount_mib);
	was_signalled = true;
}

static struct options parse_options(int argc, char **argv)
{
	struct options options = { .sharing = MAP_PRIVATE, .thread_count = 1 };

	for (int option; (option = getopt(argc, argv, "af:st:uw:")) != -1;) {
		if (option == 'a')
			options.awaits_signal = true;
		else if (option == 'f')
			options.worker_count = strtol(optarg, nullptr, 10);
		else if (option == 's')
			options.sharing = MAP_SHARED;
		else if (option == 't')
			options.thread_count = strtol(optarg, nullptr, 10);
		else if (option == 'u')
			options.is_unhandled = true;
		else if (option == 'w')
			options.sleep_seconds = strtol(optarg, nullptr, 10);
		else
			exit(EXIT_FAILURE);
	}
	return options;
}

static long parse_rank_amount(char *list)
{
	long amount = strtol(list, &list, 10);

	for (long skipped = 0; skipped < rank && *list; skipped++)
		amount = strtol(list + 1, &list, 10);
	return amount;
}

static void fork_worker(void)
{
	if (fork())
		return;
	(void)prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (;;)
		(void)pause();
}

static void *touch_memory([[maybe_unused]] void *argument)
{
	for (long mib; (mib = touched_mib++) < amount_mib;)
		for (long byte = 0; byte < 1 << 20; byte += 4096)
			memory[(mib << 20) + byte] = 1;
	return nullptr;
}

static void sleep_milliseconds(long milliseconds)
{
	struct timespec remaining = { milliseconds / 1000, milliseconds % 1000 * 1'000'000 };

	while (nanosleep(&remaining, &remaining))
		;
}

/* The last sleep lets a duplicate signal arrive. */
static void await_signal(void)
{
	for (int i = 0; i < 200 && !was_signalled; i++)
		sleep_milliseconds(100);
	sleep_milliseconds(500);
}

int main(int argc, char **argv)
{
	struct options options = parse_options(argc, argv);

	rank = strtol(getenv("OMPI_COMM_WORLD_RANK") ?: getenv("SLURM_PROCID") ?: "0", nullptr, 10);
	amount_mib = parse_rank_amount(argv[optind]);
	if (!options.is_unhandled) {
		(void)signal(SIGUSR1, report_signal);
		(void)signal(SIGUSR2, report_signal);
	}
	for (long i = 0; i < options.worker_count; i++)
		fork_worker();
	/* Far more is mapped than touched, as MATLAB and MPI libraries do. */
	memory = mmap(nullptr, (size_t)(amount_mib + 1024) << 20, PROT_READ | PROT_WRITE,
		      options.sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	for (long i = 1; i < options.thread_count; i++)
		(void)pthread_create(&(pthread_t){}, nullptr, touch_memory, nullptr);
	(void)touch_memory(nullptr);
	if (options.awaits_signal)
		await_signal();
	sleep_milliseconds(options.sleep_seconds * 1000);
	dprintf(STDOUT_FILENO, "rank %ld: done\n", rank);
	return 0;
}
