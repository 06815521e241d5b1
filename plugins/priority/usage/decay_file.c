#include "plugins/compat/slurm.h"

#include "plugins/priority/usage/decay_file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define DECAY_FILE "priority_last_decay_ran"
#define TEMP_FILE DECAY_FILE ".new"
#define USAGE_FILE "assoc_usage"

/* USAGE_FILE starts with a 16-bit version, followed by the time of the save. */
static constexpr off_t USAGE_TIME_OFFSET = 2;

/* Returns how many bytes were read, or -1 with errno set. */
static ssize_t read_state_file(const char *directory, const char *name, off_t offset, void *data,
			       size_t size)
{
	char *path = xstrdup_printf("%s/%s", directory, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : pread(fd, data, size, offset);
	int saved_errno = errno;

	if (fd >= 0)
		(void)close(fd);
	xfree(path);
	errno = saved_errno;
	return length;
}

time_t read_usage_save_time(const char *directory)
{
	uint64_t timestamp;

	if (read_state_file(directory, USAGE_FILE, USAGE_TIME_OFFSET, &timestamp,
			    sizeof(timestamp)) != sizeof(timestamp))
		return 0;
	return (time_t)be64toh(timestamp);
}

static void commit_temp_file(const char *directory)
{
	char *temp_path = xstrdup_printf("%s/%s", directory, TEMP_FILE);
	char *path = xstrdup_printf("%s/%s", directory, DECAY_FILE);

	if (rename(temp_path, path))
		(void)error("%s: cannot write %s: %m", plugin_type, path);
	xfree(temp_path);
	xfree(path);
}

static bool is_older(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* A TEMP_FILE older than USAGE_FILE means that slurmctld crashed right after saving the usage. */
static void recover_temp_file(const char *directory)
{
	int directory_fd = open(directory, O_PATH | O_CLOEXEC);
	struct stat temp_status;
	struct stat usage_status;

	if (directory_fd < 0)
		return;
	if (!fstatat(directory_fd, TEMP_FILE, &temp_status, 0) &&
	    !fstatat(directory_fd, USAGE_FILE, &usage_status, 0) &&
	    temp_status.st_size == 2 * sizeof(uint64_t) &&
	    is_older(temp_status.st_mtim, usage_status.st_mtim))
		commit_temp_file(directory);
	else
		(void)unlinkat(directory_fd, TEMP_FILE, 0);
	(void)close(directory_fd);
}

struct fw_decay_times read_decay_file(const char *directory)
{
	uint64_t timestamps[2];
	ssize_t length;
	time_t saved_at;

	recover_temp_file(directory);
	length = read_state_file(directory, DECAY_FILE, 0, timestamps, sizeof(timestamps));
	if (length == sizeof(timestamps))
		return (struct fw_decay_times){ (time_t)be64toh(timestamps[0]),
						(time_t)be64toh(timestamps[1]) };
	if (length < 0 && errno == ENOENT)
		return (struct fw_decay_times){};
	(void)error("%s: %s/%s is %s. Usage is kept, and charging resumes from its last save.",
		    plugin_type, directory, DECAY_FILE, length < 0 ? "unreadable" : "truncated");
	saved_at = read_usage_save_time(directory);
	return (struct fw_decay_times){ saved_at, saved_at };
}

[[nodiscard]] static bool write_temp_file(const char *directory, struct fw_decay_times times,
					  int flags)
{
	uint64_t timestamps[2] = { htobe64((uint64_t)times.charged_until),
				   htobe64((uint64_t)times.last_reset) };
	char *path = xstrdup_printf("%s/%s", directory, TEMP_FILE);
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
	bool is_written =
		fd >= 0 && write(fd, timestamps, sizeof(timestamps)) == sizeof(timestamps);

	if (fd >= 0 && close(fd))
		is_written = false;
	if (!is_written)
		(void)error("%s: cannot write %s: %m", plugin_type, path);
	xfree(path);
	return is_written;
}

void stage_decay_file(const char *directory, struct fw_decay_times times)
{
	(void)write_temp_file(directory, times, 0);
}

void write_decay_file(const char *directory, struct fw_decay_times times)
{
	if (write_temp_file(directory, times, O_DSYNC))
		commit_temp_file(directory);
}
