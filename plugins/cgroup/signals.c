#include "plugins/cgroup/signals.h"

#include "plugins/cgroup/process.h"
#include "plugins/util/arrays.h"

#define SIGNAL_XATTR "signal"

struct process_list {
	const struct signal_sender *sender;
	struct fw_process *items;
	size_t count;
	int error_number;
};

bool publish_named_signal(const struct signal_sender *sender)
{
	return !sender->named_signal || write_cgroup_xattr(sender->step_cgroup, SIGNAL_XATTR,
							   (uint64_t)sender->named_signal);
}

static int find_named_signal(const struct signal_sender *sender, struct memory_cgroup task_cgroup)
{
	const char *path = task_cgroup.path;
	const char *task = strstr(path, "/task_");
	struct memory_cgroup step_cgroup = { task_cgroup.controller,
					     task ? xstrndup(path, (size_t)(task - path))
						  : xstrdup(path) };
	uint64_t signal = strcmp(step_cgroup.path, sender->step_cgroup.path)
				  ? read_cgroup_xattr(step_cgroup, SIGNAL_XATTR)
				  : (uint64_t)sender->named_signal;

	xfree(step_cgroup.path);
	return signal < NSIG ? (int)signal : 0;
}

static void add_process(pid_t pid, struct memory_cgroup cgroup, void *context)
{
	struct process_list *list = context;
	struct fw_process process;
	uid_t uid;

	if (strstr(cgroup.path, "/step_extern"))
		return;
	if (!read_process(pid, &process, &uid)) {
		if (errno != ENOENT && errno != ESRCH)
			list->error_number = errno;
	} else if (uid == list->sender->uid) {
		process.named_signal = find_named_signal(list->sender, cgroup);
		list->items =
			reserve_array_capacity(list->items, (list->count + 1) * sizeof(process));
		list->items[list->count++] = process;
	}
}

static void append_no_signal_reason(struct fw_string_buffer *message, int named_signal)
{
	char *name = sig_num2name(named_signal ?: FW_DEFAULT_SOFT_SIGNAL);

	if (named_signal)
		fw_append_sentence(
			message, "No signal was sent, since no program is there to get %s.", name);
	else
		fw_append_sentence(
			message,
			"No signal was sent, since no program has its own handler for %s; a "
			"script that traps EXIT does not count. To have it sent regardless, use "
			"--mem-soft-signal=%s.",
			name, name);
	xfree(name);
}

static void append_signal_count(struct fw_string_buffer *message, int signal, size_t count)
{
	char *name = sig_num2name(signal);

	fw_append_sentence(message, "Sent signal %s to %zu process%s.", name, count,
			   count == 1 ? "" : "es");
	xfree(name);
}

static void signal_recipients(const struct process_list *list, struct fw_string_buffer *message)
{
	size_t sent_counts[NSIG] = {};
	bool has_sent = false;

	for (size_t i = 0; i < list->count; i++) {
		const struct fw_process *process = &list->items[i];

		if (process->signal && !kill(process->pid, process->signal)) {
			sent_counts[process->signal]++;
			has_sent = true;
		}
	}
	for (int signal = 1; signal < NSIG; signal++)
		if (sent_counts[signal])
			append_signal_count(message, signal, sent_counts[signal]);
	if (!has_sent)
		append_no_signal_reason(message, list->sender->named_signal);
}

bool send_soft_signal(const struct signal_sender *sender, struct memory_cgroup cgroup,
		      struct fw_string_buffer *message)
{
	struct process_list list = { .sender = sender };

	if (!visit_cgroup_processes(cgroup, add_process, &list))
		list.error_number = errno;
	if (!list.error_number) {
		fw_select_recipients(list.items, list.count);
		signal_recipients(&list, message);
	}
	xfree(list.items);
	errno = list.error_number;
	return !list.error_number;
}
