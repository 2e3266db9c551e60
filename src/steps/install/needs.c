#include "steps/install/needs.h"

#include "base/facts.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>

/* Of each file's code. Reading all of a toolchain would take longer than packing it. */
enum { SAMPLE_BYTES = 1 << 18 };

struct findings {
    const char *glibc, *glibcxx;
    struct strings needed, provided, run_paths;
    int level; /* of x86-64 */
};

static void note_version(const char *number, const char **newest)
{
    if (!number || !isdigit((unsigned char)*number))
        return;
    /* 2.2 is older than 2.2.5. */
    if (!*newest || version_compare(text_format("%s.0", number), text_format("%s.0", *newest)) > 0)
        *newest = number;
}

static void note_facts(const struct elf_facts *facts, struct findings *findings)
{
    LIST_EACH (name, facts->needed)
        strings_add_once(&findings->needed, *name);
    if (facts->soname)
        strings_add_once(&findings->provided, facts->soname);
    strings_add_all(&findings->run_paths, facts->run_paths);
    LIST_EACH (version, facts->versions) {
        note_version(text_after(*version, "GLIBC_"), &findings->glibc);
        note_version(text_after(*version, "GLIBCXX_"), &findings->glibcxx);
    }
}

/* lld drops the note that would tell. A compiler that may use AVX uses it for all vector code,
 * which sets that apart from the few routines that ask the CPU first, such as BLAKE3's. */
static int x86_level(const char *file, unsigned long long code)
{
    char *listing = process_ask(STRINGS(
        "objdump", "--disassemble", "--no-show-raw-insn", text_format("--start-address=%llu", code),
        text_format("--stop-address=%llu", code + SAMPLE_BYTES), file));
    size_t sse = 0, avx = 0, avx512 = 0, sse4 = 0;
    char *cursor = listing;
    for (const char *line; (line = text_next_line(&cursor));) {
        const char *tab = strchr(line, '\t'), *name = tab ? tab + 1 : "";
        bool is_vector = strstr(name, "%xmm") || strstr(name, "%ymm") || strstr(name, "%zmm");
        *(*name == 'v' ? &avx : &sse) += is_vector;
        avx512 += strstr(name, "%zmm") || strstr(name, "%k");
        sse4 += text_starts(name, "popcnt");
    }
    mem_free(listing);
    return avx > 9 * sse ? (avx512 ? 4 : 3) : sse4 ? 2 : 1;
}

json_object *needs_of(const char *prefix, struct strings names, struct diag *diag)
{
    struct utsname system;
    uname(&system);
    bool is_x86 = text_equal(system.machine, "x86_64");
    struct findings findings = {.level = 1};
    struct strings files = elf_files(prefix), outside = {0}, absolute = {0};
    LIST_EACH (file, files) {
        if (!strings_have(names, path_below(*file, prefix)))
            continue;
        struct elf_facts facts;
        if (!elf_examine(*file, &facts)) {
            diag_error(diag, NULL, "%s cannot be read as a program or library", *file);
            return NULL;
        }
        note_facts(&facts, &findings);
        int level = is_x86 && facts.code ? x86_level(*file, facts.code) : 1;
        findings.level = MAX(findings.level, level);
    }
    LIST_EACH (name, findings.needed)
        if (!strings_have(findings.provided, *name) && !elf_is_c_library(*name))
            strings_add(&outside, *name);
    LIST_EACH (folder, findings.run_paths)
        if (**folder == '/')
            strings_add_once(&absolute, *folder);
    strings_sort(&outside);

    json_object *needs = json_new();
    json_put_text(needs, "glibc", findings.glibc);
    json_put_text(needs, "glibcxx", findings.glibcxx);
    json_put_text(needs, "cpu",
                  !is_x86               ? system.machine
                  : findings.level == 1 ? "x86-64"
                                        : text_format("x86-64-v%d", findings.level));
    json_put_strings(needs, "libraries", outside);
    json_put_strings(needs, "run_paths", absolute);
    return needs;
}
