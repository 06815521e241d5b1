/*
 * Slurm's counted arrays of NAME=VALUE, as in a job's environment. They come from users, so an
 * entry may be nullptr. The arrays and their entries are xmalloc'ed.
 */
#ifndef FAIRWAY_UTIL_ENVIRONMENT_H
#define FAIRWAY_UTIL_ENVIRONMENT_H

#include "plugins/compat/slurm.h"

/* Returns the value of name, borrowed from entries, or nullptr if it is not set. */
const char *get_environment_value(char *const *entries, uint32_t count, const char *name);

/* Replaces the value of name, or appends the variable. */
void set_environment_value(char ***entries, uint32_t *count, const char *name, const char *value);

/* Removes each variable called name or, if is_prefix, each whose name starts with it. */
void remove_variables(char **entries, uint32_t *count, const char *name, bool is_prefix);

#endif
