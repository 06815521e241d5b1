#include "plugins/util/environment.h"

#include <string.h>

/* Returns the index of the variable called name, or count if there is none. */
static uint32_t find_variable_index(char *const *entries, uint32_t count, const char *name)
{
	size_t length = strlen(name);

	for (uint32_t i = 0; i < count; i++)
		if (entries[i] && entries[i][0] == name[0] && !strncmp(entries[i], name, length) &&
		    entries[i][length] == '=')
			return i;
	return count;
}

const char *get_environment_value(char *const *entries, uint32_t count, const char *name)
{
	uint32_t index = find_variable_index(entries, count, name);

	return index < count ? entries[index] + strlen(name) + 1 : nullptr;
}

void set_environment_value(char ***entries, uint32_t *count, const char *name, const char *value)
{
	uint32_t index = find_variable_index(*entries, *count, name);

	/* Some of Slurm's code reads count entries, and some reads up to a nullptr. */
	if (index == *count)
		xrecalloc(*entries, ++*count + 1, sizeof(**entries));
	xfree((*entries)[index]);
	(*entries)[index] = xstrdup_printf("%s=%s", name, value);
}

void remove_variables(char **entries, uint32_t *count, const char *name, bool is_prefix)
{
	size_t length = strlen(name);
	uint32_t retained_count = 0;

	for (uint32_t i = 0; i < *count; i++) {
		char *entry = entries[i];

		entries[i] = nullptr;
		if (entry && entry[0] == name[0] && !strncmp(entry, name, length) &&
		    (is_prefix || entry[length] == '='))
			xfree(entry);
		else
			entries[retained_count++] = entry;
	}
	*count = retained_count;
}
