#include "contrib/fairway/output/json.h"

#include <math.h>
#include <stdio.h>

#include "common/util/string_buffer.h"

json_t *create_json_string(const char *bytes)
{
	json_t *string = bytes ? json_string(bytes) : json_null();
	FW_SCOPED_BUFFER struct fw_string_buffer ascii = {};

	for (; !string && bytes && *bytes; bytes++)
		fw_append_format(&ascii, "%c", *bytes & 0x80 ? '?' : *bytes);
	return string ?: json_string(fw_get_string(&ascii));
}

json_t *create_json_number(double number)
{
	return isfinite(number) ? json_real(number) : json_null();
}

void print_json_member(const char *key, const char *bytes)
{
	json_t *string = create_json_string(bytes);

	printf("\"%s\": ", key);
	(void)json_dumpf(string, stdout, JSON_ENCODE_ANY);
	printf(", ");
	json_decref(string);
}

void print_json(const json_t *document)
{
	(void)json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
	printf("\n");
}
