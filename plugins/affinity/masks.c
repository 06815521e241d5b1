#include "plugins/affinity/masks.h"

#include "plugins/compat/node.h"

static uint32_t count_digits(hwloc_const_bitmap_t mask)
{
	return MAX(1, (fw_get_set_end(mask) + 3) / 4);
}

static char *format_mask(hwloc_const_bitmap_t mask, uint32_t digit_count, const char *digits)
{
	char *text = xmalloc(digit_count + 1);

	for (uint32_t position = 0; position < digit_count; position++) {
		unsigned digit = 0;

		for (uint32_t bit = 0; bit < 4; bit++)
			digit |= hwloc_bitmap_isset(mask, (4 * position) + bit) ? 1U << bit : 0;
		text[digit_count - 1 - position] = digits[digit];
	}
	return text;
}

char *format_short_mask(hwloc_const_bitmap_t mask)
{
	return format_mask(mask, count_digits(mask), "0123456789abcdef");
}

void append_masks(char **list, const hwloc_bitmap_t *masks, uint32_t count)
{
	uint32_t digit_count = (conf->block_map_size + 3U) / 4;
	char *end = nullptr;

	for (uint32_t i = 0; i < count; i++)
		digit_count = MAX(digit_count, count_digits(masks[i]));
	for (uint32_t i = 0; i < count; i++) {
		char *text = format_mask(masks[i], digit_count, "0123456789ABCDEF");

		xstrfmtcatat(*list, &end, "%s0x%s", *list ? "," : "", text);
		xfree(text);
	}
}
