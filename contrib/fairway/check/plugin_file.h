/*
 * Finds and inspects a plugin's shared object. It is not loaded, because most plugins need symbols
 * that only their daemon defines.
 */
#ifndef FAIRWAY_COMMAND_CHECK_PLUGIN_FILE_H
#define FAIRWAY_COMMAND_CHECK_PLUGIN_FILE_H

#include <stdint.h>

/* Returns the path of name in the first directory of PluginDir that has it, or nullptr. Use xfree.
 */
[[nodiscard]] char *find_plugin_file(const char *name);

/*
 * Returns the value of the symbol plugin_version. Returns 0 if the file is unreadable or truncated,
 * lacks the symbol, or is not ELF with this machine's word size and byte order.
 */
[[nodiscard]] uint32_t read_plugin_version(const char *path);

#endif
