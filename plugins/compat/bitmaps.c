#include "plugins/compat/bitmaps.h"

/* A bitmap starts with a magic number and its size. */
static constexpr size_t HEADER_WORDS = 2;

struct fw_node_set compat_get_node_set(bitstr_t *bitmap)
{
	if (!bitmap)
		return (struct fw_node_set){};
	return (struct fw_node_set){ (uint64_t *)&bitmap[HEADER_WORDS],
				     (uint32_t)bit_size(bitmap) };
}

bool compat_check_bitmap_layout(void)
{
	bitstr_t *bitmap = bit_alloc(200);
	bool is_supported;

	bit_set(bitmap, 67);
	is_supported = fw_has_node(compat_get_node_set(bitmap), 67) &&
		       fw_count_node_set(compat_get_node_set(bitmap)) == 1;
	FREE_NULL_BITMAP(bitmap);
	return is_supported;
}
