#include "steps/install/needs.h"

#include "base/map.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <string.h>

struct findings {
    const char *glibc, *glibcxx;
    struct strings needed, provided, run_paths;
};

static void note_facts(const struct elf_facts *facts, struct findings *findings)
{
    LIST_EACH (name, facts->needed)
        strings_add_once(&findings->needed, *name);
    if (facts->soname)
        strings_add_once(&findings->provided, facts->soname);
    strings_add_all(&findings->run_paths, facts->run_paths);
    findings->glibc = elf_newest_version(facts, "GLIBC_", findings->glibc);
    findings->glibcxx = elf_newest_version(facts, "GLIBCXX_", findings->glibcxx);
}

static struct strings machine_flags(json_object *cmake, const char *language)
{
    const char *type = json_text(cmake, "CMAKE_BUILD_TYPE");
    struct strings flags = {0}, names = json_keys(cmake);
    const char *general = text_format("cmake_%s_flags", language);
    for (int of_type = 0; of_type < 2; of_type++) {
        LIST_EACH (name, names) {
            if (!text_equal(text_lower(*name), of_type && type
                                                   ? text_lower(text_format("%s_%s", general, type))
                                                   : general))
                continue;
            struct strings words = text_split(json_text(cmake, *name), " \t");
            LIST_EACH (word, words)
                if (text_starts(*word, "-m") && !text_starts(*word, "-mllvm"))
                    strings_add(&flags, *word);
        }
    }
    return flags;
}

const char *needs_cpu(json_object *manifest, const char *compiler)
{
    static const char *const levels[][2] = {
        {"x86-64-v4", "AVX512F"},
        {"x86-64-v3", "AVX BMI BMI2 F16C FMA LZCNT MOVBE XSAVE"},
        {"x86-64-v2", "SSE3 POPCNT LAHF_SAHF"},
    };
    const char *triple = json_text(manifest, "triple");
    if (!text_starts(triple, "x86_64"))
        return text_slice(triple, strcspn(triple, "-"));
    json_object *cmake = json_get(json_last(json_get(manifest, "stages")), "cmake");
    struct buffer macros = {0};
    struct strings languages = STRINGS("c", "cxx");
    LIST_EACH (language, languages) {
        struct strings argv = STRINGS(compiler, "-dM", "-E", "-xc", "/dev/null");
        strings_add_all(&argv, machine_flags(cmake, *language));
        const char *answer = process_ask(argv);
        if (!answer)
            return NULL;
        buffer_add(&macros, answer);
    }
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        struct strings features = text_split(levels[i][1], " ");
        LIST_EACH (feature, features)
            if (strstr(buffer_text(&macros), text_format(" __%s__ ", *feature)))
                return levels[i][0];
    }
    return "x86-64";
}

json_object *needs_of(const char *prefix, json_object *manifest, struct diag *diag)
{
    struct findings findings = {0};
    struct strings files = elf_files(prefix), outside = {0}, absolute = {0};
    struct map listed = map_of(json_strings(manifest, "files"));
    LIST_EACH (file, files) {
        if (!map_get(listed, path_below(*file, prefix)))
            continue;
        struct elf_facts facts;
        if (!elf_examine(*file, &facts)) {
            diag_error(diag, NULL, "%s cannot be read as a program or library", *file);
            return NULL;
        }
        note_facts(&facts, &findings);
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
    /* The manifests of 0.1.0 have the flags, and no level. */
    const char *level = json_text(manifest, "cpu_level"), *clang = path_join(prefix, "bin/clang");
    json_put_text(
        needs, "cpu",
        level ? level
              : needs_cpu(manifest, path_exists(clang) ? clang : json_text(manifest, "host_cc")));
    json_put_strings(needs, "libraries", outside);
    json_put_strings(needs, "run_paths", absolute);
    return needs;
}
