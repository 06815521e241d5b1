#include "contrib/fairway/output/notices.h"

#include "common/util/string_buffer.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/text.h"

struct notices create_notices(bool is_json)
{
	return (struct notices){ is_json ? json_array() : nullptr };
}

void add_notice(struct notices notices, const char *format, ...)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	va_list arguments;

	va_start(arguments, format);
	fw_append_vformat(&message, format, arguments);
	va_end(arguments);
	if (notices.json)
		(void)json_array_append_new(notices.json,
					    create_json_string(fw_get_string(&message)));
	else
		print_wrapped(fw_get_string(&message), "  ");
}
