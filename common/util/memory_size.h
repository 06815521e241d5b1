/*
 * Parses and formats amounts of memory. The parsers reject a text of more than 32 characters.
 */
#ifndef FAIRWAY_UTIL_MEMORY_SIZE_H
#define FAIRWAY_UTIL_MEMORY_SIZE_H

#include "common/util/span.h"
#include "common/util/string_buffer.h"
#include "common/util/value_format.h"

constexpr uint64_t FW_MIB = UINT64_C(1) << 20;

/* Accepts Slurm's syntax, and decimals: 512, 4g, 1.5GB. The default unit is MiB. */
bool fw_parse_mib(struct fw_span text, uint64_t *mib);

/* K, M, G and T are powers of 1024, and k, m, g and t of 1000. The default unit is bytes. */
bool fw_parse_grid_engine_bytes(struct fw_span text, uint64_t *bytes);

/* Accepts an integer of at most max_percent, followed by a percent sign. */
bool fw_parse_percent(struct fw_span text, uint32_t max_percent, uint32_t *percent);

/* In the syntax of --mem: 4G, or 4100M. */
struct fw_short_string fw_format_mib(uint64_t mib);

/* Likewise, rounded to the nearest MiB. */
struct fw_short_string fw_format_bytes(uint64_t bytes);

#endif
