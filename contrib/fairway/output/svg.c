#include "contrib/fairway/output/svg.h"

#include <string.h>

#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/text.h"

void begin_svg(FILE *file, int width, int height, int font_size, const char *background)
{
	(void)fprintf(file,
		      "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
		      "font-family='sans-serif' font-size='%d'>\n"
		      "<rect width='100%%' height='100%%' fill='%s'/>\n",
		      width, height, font_size, background);
}

void end_svg(FILE *file)
{
	(void)fputs("</svg>\n", file);
}

void write_svg_text(FILE *file, const char *text, int max_length)
{
	/* A JSON string is valid UTF-8, as XML requires. */
	json_t *string = create_json_string(truncate_name(text, max_length).data);

	for (const char *next = json_string_value(string); *next; next++)
		if (strchr("<>&'\"", *next))
			(void)fprintf(file, "&#%d;", *next);
		else
			(void)fputc(*next, file);
	json_decref(string);
}
