/*
 * The libFuzzer entry point. The first byte of an input selects the parser that gets the rest.
 */
#include <string.h>

#include "tests/fuzz/targets.h"

enum target {
	TARGET_GRID_ENGINE,
	TARGET_CONFIG,
	TARGET_CONSTRAINT,
	TARGET_TRES_LIST,
	TARGET_BINDING,
	TARGET_COUNT
};

static void fuzz_string(void (*fuzz)(const char *input), struct fw_span input)
{
	char *string = strndup(input.start, input.length);

	REQUIRE(string);
	fuzz(string);
	free(string);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	struct fw_span input;

	if (!size)
		return 0;
	input = (struct fw_span){ data + 1, size - 1 };
	switch ((unsigned char)*data % TARGET_COUNT) {
	case TARGET_GRID_ENGINE:
		fuzz_grid_engine(input);
		break;
	case TARGET_CONFIG:
		fuzz_config(input);
		break;
	case TARGET_CONSTRAINT:
		fuzz_string(fuzz_constraint, input);
		break;
	case TARGET_TRES_LIST:
		fuzz_string(fuzz_tres_list, input);
		break;
	default:
		fuzz_string(fuzz_binding, input);
	}
	return 0;
}
