#include "common/util/value_format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

struct fw_short_string fw_format_timestamp(time_t timestamp)
{
	struct fw_short_string string = { "a time out of range" };
	struct tm local;

	if (localtime_r(&timestamp, &local))
		(void)strftime(string.chars, sizeof(string.chars), "%Y-%m-%dT%H:%M:%S", &local);
	return string;
}

struct fw_short_string fw_format_duration(int64_t seconds)
{
	struct fw_short_string string;
	int length = 0;

	if (seconds >= 86400)
		length = snprintf(string.chars, sizeof(string.chars), "%" PRId64 "-",
				  seconds / 86400);
	(void)snprintf(&string.chars[length], sizeof(string.chars) - (size_t)length,
		       "%02d:%02d:%02d", (int)(seconds / 3600 % 24), (int)(seconds / 60 % 60),
		       (int)(seconds % 60));
	return string;
}

const char *fw_get_plural_suffix(uint64_t count)
{
	return count == 1 ? "" : "s";
}

struct fw_short_string fw_format_approximate_duration(double seconds)
{
	static const struct {
		double seconds;
		double min_count;
		const char *name;
	} units[] = {
		{ 86400, 2, "day" }, { 3600, 2, "hour" }, { 60, 1, "minute" }, { 1, 0, "second" }
	};
	struct fw_short_string string;
	size_t unit = 0;
	double count;

	while (units[unit].min_count && seconds < units[unit].min_count * units[unit].seconds)
		unit++;
	count = seconds / units[unit].seconds;
	count = unit < 2 && count < 10 ? round(count * 10) / 10 : round(count);
	(void)snprintf(string.chars, sizeof(string.chars), "%.10g %s%s", count, units[unit].name,
		       count == 1 ? "" : "s");
	return string;
}
