/* Most of a bootstrap is the work of two clangs that are then thrown away. BOLT lays one out anew
 * from the counts of a single compile, and the result goes beside it: see compile/boosted.h. */
#include "optimize/steps.h"

#include "base/data.h"
#include "base/units.h"
#include "compare/objects.h"
#include "compile/boosted.h"
#include "compile/unit.h"
#include "optimize/bolt.h"
#include "optimize/train.h"
#include "os/file.h"
#include "os/path.h"
#include "run/cost.h"
#include "run/explain.h"
#include "run/progress.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct boost {
    const struct node *settings;
    const char *ninja;
    const char *previous;      /* the stage whose clang it is */
    struct invocation compile; /* one of the next stage's, by that clang */
    const char *scratch;
};

/* Beside clang, since it looks for its headers and .cfg files around its real place. */
static const char *draft_path(const struct boost *boost, const char *name)
{
    return text_format("%s/bin/" BOOSTED_PREFIX ".%s", boost->previous, name);
}

static bool remove_all(const struct boost *boost, const char *pattern, struct diag *diag)
{
    struct strings paths = path_glob(path_join(boost->previous, "bin"), pattern);
    LIST_EACH (path, paths)
        if (!tree_remove(*path, diag))
            return false;
    return true;
}

/* What the launcher is given to make `target`. CMake writes ": && LAUNCHER COMMAND && :". */
static struct strings command_for(const struct boost *boost, const char *stage, const char *target)
{
    const char *line =
        process_ask(STRINGS(boost->ninja, "-C", stage, "-t", "commands", "-s", target));
    const char *own = line && text_starts(line, ": && ") ? text_after(line, ": && ") : line,
               *end = own ? strstr(own, " && ") : NULL;
    struct strings words = shell_split(end ? text_slice(own, (size_t)(end - own)) : own);
    return words.count && text_ends(words.items[0], LAUNCHER_NAME) ? strings_from(words.items + 1)
                                                                   : (struct strings){0};
}

/* Debian's is llvm-bolt-19, a link into the folder that holds merge-fdata too. */
static const char *find_tools(void)
{
    enum { OLDEST = 18, NEWEST = 30 };
    const char *bolt = path_find_program("llvm-bolt");
    for (int major = NEWEST; !bolt && major >= OLDEST; major--)
        bolt = path_find_program(text_format("llvm-bolt-%d", major));
    return bolt ? path_parent(path_real(bolt)) : NULL;
}

/* NULL if boosting would pay. */
static const char *objection(const struct boost *boost, json_object *plan, json_object *with)
{
    if (json_flag(plan, "ccache") || json_count(json_get(plan, "workers")))
        return "ccache or workers do the work";
    const char *folder = json_text(with, "folder");
    struct strings dry = STRINGS(boost->ninja, "-C", folder, "-n");
    strings_add_all(&dry, json_strings(with, "targets"));
    struct costed_stage stage = {folder, .thinlto = false}; /* lld's work is not made faster */
    if (cost_of_listing(stage, process_ask(dry)) / (double)json_int(plan, "jobs") <
        strtod(node_text(boost->settings, "least_cost"), NULL))
        return "the stage is too short to gain";
    long long memory = file_size(boost->compile.compiler) *
                       strtol(node_text(boost->settings, "memory_per_byte"), NULL, 10);
    return memory > json_int(plan, "memory")
               ? text_format("BOLT would need %s of memory", size_text(memory))
               : NULL;
}

static bool link_with_relocations(const struct boost *boost, const char *output, struct diag *diag)
{
    const char *clang = path_name(path_real(boost->compile.compiler));
    struct strings argv = command_for(boost, boost->previous, path_join("bin", clang));
    if (!argv.count)
        return diag_error(diag, NULL, "Ninja names no command that links %s", clang);
    for (size_t i = 1; i < argv.count; i++)
        if (text_equal(argv.items[i - 1], "-o"))
            argv.items[i] = output;
    strings_add(&argv, "-Wl,--emit-relocs");
    return training_tool(argv, diag);
}

/* With the folders and macros that it had in the stage before, whose generated headers exist. */
static struct strings lesson_of(const struct boost *boost, const char **source)
{
    struct strings objects = objects_of_target(boost->ninja, "clang"),
                   flags = node_words(boost->settings, "flags");
    LIST_EACH (object, objects) {
        json_object *record = object_record(*object, &(struct diag){0});
        JSON_EACH (part, json_get(record, "parts"))
            JSON_EACH (member, json_get(part, "members"))
                if (fnmatch(node_text(boost->settings, "file"), json_object_get_string(member),
                            0) == 0)
                    *source = json_object_get_string(member);
        if (!*source)
            continue;
        struct strings own = invocation_parse(json_strings(record, "argv")).flags;
        LIST_EACH (flag, own)
            if (fnmatch("-@(I|D|std=)*", *flag, FNM_EXTMATCH) == 0)
                strings_add(&flags, *flag);
        break;
    }
    return flags;
}

/* Through a precompiled header, as most compiles go. Returns the object, or NULL. */
static const char *take_lesson(const struct boost *boost, const char *program, double *seconds,
                               struct diag *diag)
{
    const char *source = NULL, *header = path_join(boost->scratch, "lesson.pch"),
               *object = text_format("%s/%s.o", boost->scratch, path_name(program));
    struct strings flags = lesson_of(boost, &source);
    if (!source) {
        diag_error(diag, NULL, "this LLVM has no %s to train on",
                   node_text(boost->settings, "file"));
        return NULL;
    }
    struct strings steps[] = {
        STRINGS("-fpch-instantiate-templates", "-x", "c++-header", source, "-o", header),
        STRINGS("-include-pch", header, "-x", "c++", "-c", "/dev/null", "-o", object)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct command command = {STRINGS(path_join(boost->previous, "bin/clang++")),
                                  .program = program};
        strings_add_all(&command.argv, flags);
        strings_add_all(&command.argv, steps[i]);
        struct outcome outcome = process_capture(&command);
        *seconds += outcome.cpu_seconds;
        if (outcome.status) {
            diag_error(diag, NULL, "%s cannot compile %s:\n%s", program, source,
                       explain_excerpt(outcome.output));
            return NULL;
        }
    }
    return object;
}

static bool make_twin(const struct boost *boost, const char *tools, struct diag *diag)
{
    struct bolt bolt = {tools, path_join(boost->scratch, "plain"),
                        path_join(boost->scratch, "counts")};
    const char *counting = draft_path(boost, "counting"), *draft = draft_path(boost, "draft");
    double plain_seconds = 0, twin_seconds = 0;
    const char *expected = folder_make(boost->scratch, diag)
                               ? take_lesson(boost, boost->compile.compiler, &plain_seconds, diag)
                               : NULL;
    bool ok = expected && link_with_relocations(boost, bolt.plain, diag) &&
              bolt_instrument(&bolt, counting, diag) &&
              take_lesson(boost, counting, &(double){0}, diag) && bolt_optimize(&bolt, draft, diag);
    const char *object = ok ? take_lesson(boost, draft, &twin_seconds, diag) : NULL;
    if (!object)
        return false;
    if (!file_equal(object, expected))
        return diag_error(diag, NULL, "after BOLT, clang makes another object of the same file");
    /* A copy is synced, so a power cut leaves no half of a compiler under that name. */
    size_t length;
    const char *bytes = file_read(draft, &length);
    if (!file_write_bytes(boosted_path(&boost->compile), bytes, length, 0777, diag))
        return false;
    progress_show(text_format("boosted: the file that it trained on takes %.1f s, from %.1f s",
                              twin_seconds, plain_seconds));
    return true;
}

/* Its compiler is NULL if none goes through the launcher. */
static struct invocation some_compile_of(const struct boost *boost, const char *stage)
{
    struct strings objects = stage && chdir(stage) == 0 ? objects_of_target(boost->ninja, "clang")
                                                        : (struct strings){0},
                   argv = objects.count ? command_for(boost, stage, objects.items[0]) : objects;
    return argv.count ? invocation_parse(argv) : (struct invocation){0};
}

static bool boost_clang(struct boost *boost, json_object *plan, json_object *with,
                        struct diag *diag)
{
    const char *stage = json_text(with, "folder"), *tools = find_tools();
    boost->compile = some_compile_of(boost, stage);
    if (!boost->compile.compiler)
        return diag_error(diag, NULL, "no compile of %s goes through llboot's launcher", stage);
    const char *twin = boosted_path(&boost->compile);
    if (path_exists(twin))
        return true;
    /* Stage 2 has the instrumented stage's clang, but its identity holds the profile too. */
    struct invocation instrumented =
        some_compile_of(boost, json_text(json_get(plan, "instrumented_stage"), "folder"));
    if (text_equal(instrumented.compiler, boost->compile.compiler) &&
        link(boosted_path(&instrumented), twin) == 0)
        return true;
    if (chdir(boost->previous) != 0)
        return diag_errno(diag, "enter", boost->previous);
    if (!remove_all(boost, BOOSTED_PREFIX "*", diag))
        return false;
    const char *reason = json_flag(with, "always") ? NULL : objection(boost, plan, with);
    if (reason) {
        printf("not boosted: %s\n", reason);
        return true;
    }
    if (tools)
        return make_twin(boost, tools, diag);
    diag_error(diag, NULL, "there is no llvm-bolt on PATH, which would make this stage faster");
    return diag_remedy(
        diag, "install BOLT 18 or newer (Debian: bolt-19 libbolt-19-dev), or use --boost none");
}

enum exit_code step_boost(json_object *plan, json_object *with, struct diag *diag)
{
    struct boost boost = {.settings = node_get(data_yaml("stages/training.yaml"), "boost"),
                          .ninja = json_text(with, "ninja"),
                          .previous = json_text(with, "previous")};
    boost.scratch = draft_path(&boost, "scratch");
    bool always = json_flag(with, "always");
    struct diag optional = {0};
    bool ok = boost_clang(&boost, plan, with, always ? diag : &optional);
    if (!ok && !always) {
        LIST_EACH (message, optional.messages)
            message->severity = SEVERITY_NOTE;
        progress_show_messages(&optional);
        progress_show("the build goes on with the plain clang");
    }
    return remove_all(&boost, BOOSTED_PREFIX ".*", diag) && (ok || !always) ? EXIT_OK
                                                                            : EXIT_JOB_FAILED;
}
