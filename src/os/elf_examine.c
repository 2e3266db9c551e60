/* What an ELF file says about itself, read with libelf. */
#include "os/elf.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static const char *string_at(Elf *elf, size_t table, size_t offset)
{
    const char *text = elf_strptr(elf, table, offset);
    return text_copy(text ? text : "");
}

static void read_dynamic(Elf *elf, Elf_Data *data, size_t strings, struct elf_facts *facts)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_NEEDED)
            strings_add(&facts->needed, string_at(elf, strings, entry.d_un.d_val));
        else if (entry.d_tag == DT_SONAME)
            facts->soname = string_at(elf, strings, entry.d_un.d_val);
        else if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
            strings_add_all(&facts->run_paths,
                            text_split(string_at(elf, strings, entry.d_un.d_val), ":"));
    }
}

static void read_versions(Elf *elf, Elf_Data *data, const GElf_Shdr *section,
                          struct elf_facts *facts)
{
    GElf_Verneed library;
    GElf_Vernaux version;
    for (size_t i = 0, at = 0; i < section->sh_info && gelf_getverneed(data, (int)at, &library);
         i++, at += library.vn_next)
        for (size_t j = 0, next = at + library.vn_aux;
             j < library.vn_cnt && gelf_getvernaux(data, (int)next, &version);
             j++, next += version.vna_next)
            strings_add(&facts->versions, string_at(elf, section->sh_link, version.vna_name));
}

bool elf_examine(const char *path, struct elf_facts *facts)
{
    *facts = (struct elf_facts){0};
    elf_version(EV_CURRENT);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    size_t names;
    bool ok = elf && elf_getshdrstrndx(elf, &names) == 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         ok && (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = string_at(elf, names, header.sh_name);
        strings_add(&facts->sections, name);
        if (header.sh_type == SHT_DYNAMIC)
            read_dynamic(elf, elf_getdata(section, NULL), header.sh_link, facts);
        else if (header.sh_type == SHT_GNU_verneed)
            read_versions(elf, elf_getdata(section, NULL), &header, facts);
    }
    elf_end(elf);
    close(descriptor);
    return ok && facts->sections.count;
}

/* Calls `visit` for each section of an object, or of an archive's objects. */
static void each_section(const char *path, void (*visit)(Elf *, Elf_Scn *, void *), void *context)
{
    elf_version(EV_CURRENT);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    Elf *whole = elf_begin(descriptor, ELF_C_READ_MMAP, NULL), *member;
    for (Elf_Cmd next = ELF_C_READ_MMAP; whole && (member = elf_begin(descriptor, next, whole));) {
        for (Elf_Scn *section = NULL; (section = elf_nextscn(member, section));)
            visit(member, section, context);
        next = elf_next(member);
        elf_end(member);
    }
    elf_end(whole);
    close(descriptor);
}

static void add_symbols(Elf *elf, Elf_Scn *section, void *context)
{
    struct elf_symbols *symbols = context;
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    for (int i = (int)header.sh_info; gelf_getsym(data, i, &symbol); i++)
        if (symbol.st_shndx != SHN_UNDEF || GELF_ST_BIND(symbol.st_info) != STB_WEAK)
            strings_add(symbol.st_shndx == SHN_UNDEF ? &symbols->needed : &symbols->defined,
                        string_at(elf, header.sh_link, symbol.st_name));
}

void elf_add_symbols(const char *path, struct elf_symbols *symbols)
{
    each_section(path, add_symbols, symbols);
}

static void add_compression(Elf *elf, Elf_Scn *section, void *found)
{
    (void)elf;
    GElf_Chdr compression;
    if (gelf_getchdr(section, &compression))
        strings_add_once(found, compression.ch_type == ELFCOMPRESS_ZLIB ? "zlib" : "zstd");
}

struct strings elf_compressions(const char *path)
{
    struct strings found = {0};
    each_section(path, add_compression, &found);
    return found;
}
