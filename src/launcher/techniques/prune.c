#include "launcher/techniques/prune.h"

#include "base/data.h"
#include "base/map.h"
#include "launcher/depfile.h"
#include "launcher/techniques/all.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

#define GUARDS_FOLDER "llboot-guards"

/* No system has larger pages. The room after the last symbol is for a large table. */
enum { PAGE = 65536, SYMBOL_BYTES = 64, LAST_BYTES = 16 * PAGE };

static bool stage_is_pruned(void)
{
    return file_size(MISSED_PATH) == 0;
}

bool is_pruned_batch(const char *source)
{
    return strstr(source, "/Unity/unity_pruned_");
}

/* Any other comes from the system's libraries. */
static bool is_llvms(const char *symbol)
{
    return strstr(symbol, "4llvm") || strstr(symbol, "5clang") || strstr(symbol, "3lld") ||
           text_starts(symbol, "LLVM");
}

static struct strings missing_symbols(struct strings argv)
{
    struct strings inputs = {0}, missing = {0};
    struct elf_symbols symbols = {0};
    LIST_EACH (word, argv)
        if (text_ends(*word, ".o") || text_ends(*word, ".a"))
            strings_add_once(&inputs, *word);
    LIST_EACH (input, inputs)
        elf_add_symbols(*input, &symbols);
    struct map seen = map_of(symbols.defined);
    LIST_EACH (symbol, symbols.needed) {
        if (!is_llvms(*symbol) || map_get(seen, *symbol))
            continue;
        map_put(&seen, *symbol, *symbol);
        strings_add(&missing, *symbol);
    }
    return missing;
}

/* Each has an address of its own, since LLVM tells passes apart by those of variables. */
static const char *guard_text(const char *program, struct strings missing)
{
    struct buffer text = {0};
    buffer_format(&text,
                  "%s"
                  "const char *const llboot_symbols[] = {\"%s\"};\n"
                  "const size_t llboot_symbol_count = %zu, llboot_symbol_bytes = %d;\n"
                  "const char llboot_missed_name[] = \"%s\", llboot_whole_name[] = \"" WHOLE_PREFIX
                  "%s\";\n",
                  data_text("share/pruned/guard.c"), strings_join(missing, "\", \""), missing.count,
                  SYMBOL_BYTES, path_name(MISSED_PATH), program);
    buffer_format(&text,
                  "__asm__(\".pushsection .bss.llboot_missing, \\\"aw\\\", %%nobits;\"\n"
                  "\".balign %d; llboot_missing_start:\"\n",
                  PAGE);
    LIST_EACH (symbol, missing)
        buffer_format(&text, "\".globl %s; .hidden %s; %s: .skip %d;\"\n", *symbol, *symbol,
                      *symbol, SYMBOL_BYTES);
    buffer_format(&text, "\".skip %d; .balign %d; llboot_missing_end: .popsection\");\n",
                  LAST_BYTES, PAGE);
    return buffer_text(&text);
}

bool prune_guard_link(struct strings *argv, struct diag *diag)
{
    struct strings missing = stage_is_pruned() ? missing_symbols(*argv) : (struct strings){0};
    if (!missing.count)
        return true;
    const char *program = path_name(invocation_parse(*argv).object),
               *source = text_format(GUARDS_FOLDER "/%s.c", program),
               *object = text_format("%s.o", source);
    if (!file_write(source, guard_text(program, missing), diag))
        return false;
    struct command command = {
        STRINGS(argv->items[0], "-fPIE", "-D_GNU_SOURCE", "-x", "c", "-c", source, "-o", object)};
    LIST_EACH (word, *argv)
        if (text_starts(*word, "--sysroot="))
            strings_add(&command.argv, *word);
    struct outcome outcome = process_capture(&command);
    strings_add_all(argv, STRINGS(object, "-Wl,--wrap=sigaction"));
    return outcome.status == 0 ||
           diag_error(diag, source, "this does not compile:\n%s", outcome.output);
}

void prune_note_failed_link(const char *output)
{
    if (stage_is_pruned() &&
        (strstr(output, "undefined reference") || strstr(output, "undefined symbol")))
        file_write(MISSED_PATH, "a link needed a symbol\n", &(struct diag){0});
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    if (!is_pruned_batch(unit->source) || !stage_is_pruned())
        return chain_compile(launch, unit, next);
    struct command empty = {
        STRINGS(launch->invocation.compiler, "-x", "c", "-c", "/dev/null", "-o", unit->object)};
    struct outcome outcome = process_capture(&empty);
    if (unit->depfile &&
        !file_write(unit->depfile, depfile_text(unit->object, STRINGS(MISSED_PATH)), &launch->diag))
        outcome.status = EXIT_FAILED;
    return outcome;
}

/* It is the hook that decides, by a CMake variable. */
const struct technique prune_technique = {"prune", .compile = compile};
