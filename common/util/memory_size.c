#include "common/util/memory_size.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

static constexpr size_t MAX_TEXT_LENGTH = 32;
static constexpr uint64_t MILLION = 1'000'000;
/* One exbibyte, so that sums and products of sizes in MiB do not reach Slurm's flag bits. */
static constexpr uint64_t MAX_BYTES = UINT64_C(1) << 60;

struct decimal {
	uint64_t integer_part;
	uint64_t millionths;
	struct fw_span unit;
};

static bool parse_decimal(struct fw_span text, struct decimal *number)
{
	const char *end = text.start + text.length;
	const char *next = fw_make_trimmed_span(text.start, end).start;
	bool has_digits = false;

	*number = (struct decimal){};
	if (text.length > MAX_TEXT_LENGTH)
		return false;
	for (; next < end && isdigit((unsigned char)*next); next++, has_digits = true)
		number->integer_part = fw_saturating_add(
			fw_saturating_mul(number->integer_part, 10), (uint64_t)(*next - '0'));
	if (next < end && *next == '.')
		next++;
	for (uint64_t digit_weight = MILLION / 10; next < end && isdigit((unsigned char)*next);
	     next++, digit_weight /= 10, has_digits = true)
		number->millionths += digit_weight * (uint64_t)(*next - '0');
	number->unit = fw_make_trimmed_span(next, end);
	return has_digits;
}

/* A lower-case letter is a power of lower_case_base, unless iB follows. Returns 0 if invalid. */
static uint64_t get_unit_bytes(struct fw_span unit, uint64_t lower_case_base)
{
	static const char letters[] = { 'k', 'm', 'g', 't' };
	const char *letter = memchr(letters, tolower((unsigned char)*unit.start), sizeof(letters));
	struct fw_span suffix = { unit.start + 1, unit.length - 1 };
	bool is_binary = fw_span_equals_string_ignore_case(suffix, "iB");
	uint64_t base = is_binary || isupper((unsigned char)*unit.start) ? 1024 : lower_case_base;
	uint64_t bytes = 1;

	if (!letter ||
	    (suffix.length && !is_binary && !fw_span_equals_string_ignore_case(suffix, "B")))
		return 0;
	for (const char *prefix = letters; prefix <= letter; prefix++)
		bytes *= base;
	return bytes;
}

static bool parse_bytes(struct fw_span text, uint64_t unit_bytes, uint64_t lower_case_base,
			uint64_t *bytes)
{
	struct decimal number;

	if (!parse_decimal(text, &number))
		return false;
	if (number.unit.length)
		unit_bytes = get_unit_bytes(number.unit, lower_case_base);
	*bytes = fw_saturating_add(fw_saturating_mul(number.integer_part, unit_bytes),
				   fw_divide_up(number.millionths * unit_bytes, MILLION));
	return unit_bytes && *bytes <= MAX_BYTES;
}

bool fw_parse_mib(struct fw_span text, uint64_t *mib)
{
	uint64_t bytes;

	if (!parse_bytes(text, FW_MIB, 1024, &bytes))
		return false;
	*mib = fw_divide_up(bytes, FW_MIB);
	return true;
}

bool fw_parse_grid_engine_bytes(struct fw_span text, uint64_t *bytes)
{
	return parse_bytes(text, 1, 1000, bytes);
}

bool fw_parse_percent(struct fw_span text, uint32_t max_percent, uint32_t *percent)
{
	struct decimal number;

	if (!parse_decimal(text, &number) || !fw_span_equals_string(number.unit, "%") ||
	    number.millionths || number.integer_part > max_percent)
		return false;
	*percent = (uint32_t)number.integer_part;
	return true;
}

struct fw_short_string fw_format_mib(uint64_t mib)
{
	bool is_whole_gib = mib && mib % 1024 == 0;
	struct fw_short_string string;

	(void)snprintf(string.chars, sizeof(string.chars), "%" PRIu64 "%c",
		       is_whole_gib ? mib / 1024 : mib, is_whole_gib ? 'G' : 'M');
	return string;
}

struct fw_short_string fw_format_bytes(uint64_t bytes)
{
	return fw_format_mib(fw_saturating_add(bytes, FW_MIB / 2) / FW_MIB);
}
