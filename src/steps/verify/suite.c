/* `verify --suite`: builds each self-checking program in a folder, for every device. */
#include "steps/verify/verifier.h"

#include "os/file.h"
#include "os/path.h"

#include <string.h>

/* NULL if it is no source file. */
static const char *language_of(const char *file)
{
    return strings_match(STRINGS("*.c"), file)                    ? "C"
           : strings_match(STRINGS("*.@(cpp|cc|cxx|C)"), file)    ? "C++"
           : strings_match(STRINGS("*.[fF]?(90|95|03|08)"), file) ? "Fortran"
                                                                  : NULL;
}

/* Suites keep their shared headers in a folder of their own. */
static struct strings include_flags(const char *folder, struct strings files)
{
    struct strings flags = STRINGS(text_format("-I%s", folder));
    LIST_EACH (file, files)
        if (strings_match(STRINGS("*.@(h|hpp|inc)"), *file))
            strings_add_once(&flags, text_format("-I%s", path_parent(path_join(folder, *file))));
    return flags;
}

static const char *why_not_built(const struct verifier *verifier, const struct program *program)
{
    const struct toolchain *toolchain = &verifier->toolchain;
    const char *component =
        node_text(node_get(table_data("languages"), program->cell.language), "component");
    if (component && !toolchain_has(toolchain, component))
        return text_format("this toolchain has no %s", component);
    if (program->check_file && !verifier->machine.file_check)
        return "it has CHECK lines, and this toolchain has no FileCheck";
    const char *fault = offload_fault(toolchain, program->cell.device);
    return fault ? fault : cell_forecast(&program->cell, toolchain->facts).cause;
}

bool verify_build_suite(struct verifier *verifier)
{
    const char *folder = verifier->extras.suite;
    struct strings files = folder_files(folder, ".git"), includes = include_flags(folder, files),
                   devices = offload_devices(&verifier->toolchain);
    struct compiles compiles = {0};
    size_t first = verifier->programs.count;
    LIST_EACH (file, files) {
        const char *language = language_of(*file), *path = path_join(folder, *file),
                   *text = language ? file_read(path, NULL) : NULL;
        if (language && !text)
            return diag_errno(verifier->diag, "read", path);
        for (size_t i = 0; text && i < devices.count; i++) {
            const struct node *row = node_get(table_data("languages"), language);
            struct program *program = LIST_ADD(verifier->programs);
            *program = (struct program){
                {language, devices.items[i], "", "O2"},
                *file,
                .in_suite = true,
                .check_file = strstr(text, " CHECK:") || strstr(text, " CHECK-") ? path : NULL,
                .time_limit = verifier->extras.time_limit};
            program->cell.detail = why_not_built(verifier, program);
            program->cell.result = program->cell.detail ? "unsupported" : NULL;
            struct strings arguments = STRINGS("-O2", path);
            strings_add_all(&arguments, includes);
            strings_add_all(&arguments, node_words(row, "flags"));
            if (!program->cell.result)
                *LIST_ADD(compiles) =
                    (struct compile){node_text(row, "driver"), devices.items[i], arguments};
        }
    }
    if (verifier->programs.count == first) {
        diag_error(verifier->diag, "--suite", "%s has no C, C++ or Fortran file", folder);
        return diag_remedy(verifier->diag, "name the folder that holds the suite's programs");
    }
    if (!offload_compile(compiles, &verifier->toolchain, verifier->scratch, &verifier->extras,
                         verifier->diag))
        return false;
    struct program *program = verifier->programs.items + first;
    LIST_EACH (compile, compiles) {
        while (program->cell.result)
            program++;
        program->path = compile->program;
        program->cell.result = compile->program ? "compiled" : "failed";
        program->cell.detail = compile->errors;
    }
    return true;
}
