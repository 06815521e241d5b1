#include "contrib/fairway/check/plugin_file.h"

#include <fcntl.h>
#include <gelf.h>

#include "common/util/span.h"
#include "plugins/compat/slurm.h"

static constexpr int NATIVE_CLASS = sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32;
static constexpr int NATIVE_ENCODING =
	__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB;

char *find_plugin_file(const char *name)
{
	struct fw_span rest = fw_make_span(slurm_conf.plugindir);

	for (struct fw_span directory; rest.length;) {
		char *path;

		(void)fw_split_span(&rest, ':', &directory);
		path = xstrdup_printf("%.*s/%s", (int)directory.length, directory.start, name);
		if (!access(path, F_OK))
			return path;
		xfree(path);
	}
	return nullptr;
}

static bool is_native(Elf *elf)
{
	const char *identification = elf_getident(elf, nullptr);

	return identification && identification[EI_CLASS] == NATIVE_CLASS &&
	       identification[EI_DATA] == NATIVE_ENCODING;
}

/* Returns 0 if the symbol's four bytes are not in the file. */
static uint32_t read_symbol_value(Elf *elf, const GElf_Sym *symbol)
{
	Elf_Scn *section = elf_getscn(elf, symbol->st_shndx);
	const Elf_Data *data = elf_getdata(section, nullptr);
	GElf_Shdr header;
	uint64_t offset;
	uint32_t value;

	if (!data || !data->d_buf || !gelf_getshdr(section, &header))
		return 0;
	offset = symbol->st_value - header.sh_addr;
	if (offset > data->d_size || data->d_size - offset < sizeof(value))
		return 0;
	memcpy(&value, (const char *)data->d_buf + offset, sizeof(value));
	return value;
}

/* Returns 0 unless section is the dynamic symbol table, and defines plugin_version. */
static uint32_t find_version_in_section(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;
	GElf_Sym symbol;
	Elf_Data *symbols;

	if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
		return 0;
	symbols = elf_getdata(section, nullptr);
	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++)
		if (symbol.st_shndx != SHN_UNDEF &&
		    !xstrcmp(elf_strptr(elf, header.sh_link, symbol.st_name), "plugin_version"))
			return read_symbol_value(elf, &symbol);
	return 0;
}

uint32_t read_plugin_version(const char *path)
{
	/* Without O_NONBLOCK, opening a FIFO would block. */
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	uint32_t version = 0;
	Elf *elf;

	if (descriptor < 0)
		return 0;
	(void)elf_version(EV_CURRENT);
	elf = elf_begin(descriptor, ELF_C_READ, nullptr);
	if (is_native(elf))
		for (Elf_Scn *section = nullptr; !version && (section = elf_nextscn(elf, section));)
			version = find_version_in_section(elf, section);
	(void)elf_end(elf);
	(void)close(descriptor);
	return version;
}
