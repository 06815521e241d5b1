/*
 * The parsers under the fuzzer. Each function parses arbitrary input, and aborts if the result
 * breaks an invariant.
 */
#ifndef FAIRWAY_FUZZ_TARGETS_H
#define FAIRWAY_FUZZ_TARGETS_H

#include <stdlib.h>

#include "common/util/span.h"

/* A macro, so that the stack trace has the line of the invariant. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

void fuzz_grid_engine(struct fw_span input);
void fuzz_config(struct fw_span input);
void fuzz_constraint(const char *input);
void fuzz_tres_list(const char *input);
void fuzz_binding(const char *input);

int LLVMFuzzerTestOneInput(const char *data, size_t size);

#endif
