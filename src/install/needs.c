#include "install/needs.h"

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

static void note_version(const char *line, const char *label, const char **newest)
{
    const char *found = strstr(line, label), *number = found ? found + strlen(label) : "";
    if (!isdigit((unsigned char)*number))
        return;
    number = text_slice(number, strspn(number, "0123456789."));
    /* 2.2 is older than 2.2.5. */
    if (!*newest || version_compare(text_format("%s.0", number), text_format("%s.0", *newest)) > 0)
        *newest = number;
}

/* Returns where the code starts, or 0. */
static unsigned long long read_headers(char *cursor, struct findings *findings)
{
    unsigned long long code = 0;
    for (const char *line; (line = text_next_line(&cursor));) {
        const char *bracket = strchr(line, '['), *section = strstr(line, " .text ");
        const char *value = bracket ? text_slice(bracket + 1, strcspn(bracket + 1, "]")) : "";
        if (strstr(line, "(NEEDED)"))
            strings_add_once(&findings->needed, value);
        else if (strstr(line, "(SONAME)"))
            strings_add_once(&findings->provided, value);
        else if (strstr(line, "(RUNPATH)") || strstr(line, "(RPATH)"))
            strings_add_all(&findings->run_paths, text_split(value, ":"));
        else if (section && strstr(section, "PROGBITS"))
            code = strtoull(strstr(section, "PROGBITS") + strlen("PROGBITS"), NULL, 16);
        note_version(line, "Name: GLIBC_", &findings->glibc);
        note_version(line, "Name: GLIBCXX_", &findings->glibcxx);
    }
    return code;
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
        char *headers = process_ask(STRINGS("readelf", "--wide", "--section-headers", "--dynamic",
                                            "--version-info", *file));
        if (!headers) {
            diag_error(diag, NULL, "readelf is missing, or cannot read %s", *file);
            diag_remedy(diag, "install binutils");
            return NULL;
        }
        unsigned long long code = read_headers(headers, &findings);
        int level = is_x86 && code ? x86_level(*file, code) : 1;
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
