/*
 * Parses each input as a size, as a script and as qsub's arguments.
 */
#include <string.h>

#include "common/grid_engine/translation.h"
#include "tests/fuzz/targets.h"

static void check_size(struct fw_span text)
{
	struct fw_node_soft_limit soft;
	struct fw_node_soft_limit reparsed;
	uint64_t bytes;

	if (fw_parse_grid_engine_bytes(text, &bytes))
		REQUIRE(bytes <= UINT64_C(1) << 60);
	if (!fw_parse_node_soft_limit(text, &soft))
		return;
	REQUIRE(fw_parse_node_soft_limit(fw_make_span(fw_format_node_soft_limit(soft).chars),
					 &reparsed));
	REQUIRE(soft.size == reparsed.size && soft.percent == reparsed.percent &&
		soft.percent < 100);
}

static void check_translation(const struct fw_ge_options *options, size_t input_length)
{
	struct fw_ge_settings settings = { .headroom = input_length % 101,
					   .mpi = "a,b",
					   .threaded = "c" };
	struct fw_ge_translation translation;
	const struct fw_ge_job *added = &translation.added;
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	REQUIRE(options->qsub_only_names.length <= FW_GE_MAX_MESSAGE_LENGTH &&
		options->untranslated_names.length <= FW_GE_MAX_MESSAGE_LENGTH &&
		options->error.length <= FW_GE_MAX_MESSAGE_LENGTH);
	if (!fw_ge_translate(options, &settings, &(struct fw_ge_job){}, &translation, &message)) {
		REQUIRE(message.length && !strchr(fw_get_string(&message), '\n'));
		return;
	}
	REQUIRE(translation.slots && added->has_memory == (added->memory.amount != 0));
	REQUIRE(!added->has_soft ||
		added->soft.node.size + added->soft.task < added->memory.amount);
	REQUIRE(added->memory.amount < UINT64_C(1) << 62 && added->cpus_per_task < UINT16_MAX - 1);
	fw_ge_format_sbatch_options(&message, added);
}

void fuzz_grid_engine(struct fw_span input)
{
	struct fw_span text = input;
	struct fw_span tokens[FW_GE_MAX_LINE_TOKENS];
	struct fw_ge_options options = {};
	size_t token_count = 0;

	check_size(text);
	(void)fw_ge_parse_script(&options, text);
	check_translation(&options, input.length);

	while (text.length && token_count < FW_GE_MAX_LINE_TOKENS)
		(void)fw_split_span(&text, ' ', &tokens[token_count++]);
	fw_ge_free_options(&options);
	REQUIRE(fw_ge_parse_tokens(&options, tokens, token_count) <= token_count);
	check_translation(&options, input.length);
	fw_ge_free_options(&options);
}
