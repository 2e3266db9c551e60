/* Most of a bootstrap is the work of two clangs that are then thrown away. BOLT lays one out anew
 * from the counts of a single compile, and the result goes beside it: see launcher/boost.h. */
#include "steps/optimize/boost.h"

#include "base/data.h"
#include "base/units.h"
#include "engine/explain.h"
#include "engine/tell.h"
#include "launcher/cost.h"
#include "launcher/launch.h"
#include "launcher/techniques/boost.h"
#include "launcher/techniques/prune.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/action.h"
#include "steps/compare/objects.h"
#include "steps/optimize/bolt.h"
#include "steps/optimize/train.h"
#include "steps/stage/folder.h"
#include "steps/stage/ninja.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SAYS_BOOSTED "boosted: the file that it trained on takes "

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
    return tree_remove_all(path_glob(path_join(boost->previous, "bin"), pattern), diag);
}

/* What the launcher is given to make `target`. */
static struct strings command_for(const struct boost *boost, const char *stage, const char *target)
{
    struct strings lines = ninja_commands(boost->ninja, stage, target, true);
    return lines.count ? ninja_launched(lines.items[0]) : lines;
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

/* A dry run would read Ninja's logs, and could cut the one that the stage's own Ninja is writing.
 */
static double cost_left(const struct graph *graph, struct strings targets, const char *compiler_id)
{
    struct strings outputs = map_keys(graph_awaited_by(graph, targets));
    double cost = 0;
    LIST_EACH (output, outputs) {
        if (!output_is_object(*output))
            continue;
        const struct record *record =
            compiler_id ? record_read(path_absolute(*output, graph->folder), NULL) : NULL;
        if (!record || !text_equal(invocation_parse(record->argv).compiler_id, compiler_id))
            cost += cost_of_object(graph->folder, *output);
    }
    return cost;
}

bool boost_pays(const struct graph *graph, struct strings targets, const char *compiler_id,
                long long jobs)
{
    const struct node *settings = node_get(data_yaml("stages/training.yaml"), "boost");
    return cost_left(graph, targets, compiler_id) >=
           strtod(node_text(settings, "least_cost"), NULL) +
               strtod(node_text(settings, "least_cost_per_job"), NULL) * (double)jobs;
}

double boost_logged_share(const char *log)
{
    const char *said = log ? strstr(log, SAYS_BOOSTED) : NULL,
               *from = said ? strstr(said, "from ") : NULL;
    double before = from ? strtod(from + strlen("from "), NULL) : 0;
    return said && before > 0 ? strtod(said + strlen(SAYS_BOOSTED), NULL) / before : 0;
}

static long long memory_needed(const struct boost *boost)
{
    return file_size(boost->compile.compiler) *
           strtol(node_text(boost->settings, "memory_per_byte"), NULL, 10);
}

/* NULL if boosting would pay. */
static const char *objection(const struct boost *boost, const struct plan *plan,
                             const struct step *step)
{
    if (plan->ccache || plan->workers.count)
        return "ccache or workers do the work";
    const struct stage *stage = plan_stage(plan, step->stage);
    struct graph graph = graph_read_edges(stage->folder);
    if (!boost_pays(&graph, stage->final && plan->partial.count ? plan->partial : stage->targets,
                    boost->compile.compiler_id, plan->jobs))
        return "the stage is too short to gain";
    long long memory = memory_needed(boost);
    return memory > plan->memory ? text_format("BOLT would need %s of memory", size_text(memory))
                                 : NULL;
}

static bool link_with_relocations(const struct boost *boost, const char *output, struct diag *diag)
{
    const char *clang = path_name(path_real(boost->compile.compiler));
    struct strings argv = command_for(boost, boost->previous, path_join("bin", clang));
    if (!argv.count)
        return diag_error(diag, NULL, "Ninja names no command that links %s", clang);
    if (!prune_guard_link(&argv, diag))
        return false;
    for (size_t i = 1; i < argv.count; i++)
        if (text_equal(argv.items[i - 1], "-o"))
            argv.items[i] = output;
    strings_add(&argv, "-Wl,--emit-relocs");
    return training_tool(argv, diag);
}

/* With the folders and macros that it had in the stage before, whose generated headers exist. */
static struct strings training_flags(const struct boost *boost, const char **source)
{
    struct strings objects = objects_of_target(boost->ninja, "clang"),
                   flags = node_words(boost->settings, "flags");
    LIST_EACH (object, objects) {
        const struct record *record = record_read(*object, NULL);
        struct strings members = record ? record_members(record) : (struct strings){0};
        LIST_EACH (member, members)
            if (fnmatch(node_text(boost->settings, "file"), *member, 0) == 0)
                *source = *member;
        if (!record || !*source)
            continue;
        struct strings own = invocation_parse(record->argv).flags;
        LIST_EACH (flag, own)
            if (fnmatch("-@(I|D|std=)*", *flag, FNM_EXTMATCH) == 0)
                strings_add(&flags, *flag);
        break;
    }
    return flags;
}

/* Through a precompiled header, as most compiles go. Returns the object, or NULL. */
static const char *compile_for_training(const struct boost *boost, const char *program,
                                        double *seconds, struct diag *diag)
{
    const char *source = NULL, *header = path_join(boost->scratch, "training.pch"),
               *object = text_format("%s/%s.o", boost->scratch, path_name(program));
    struct strings flags = training_flags(boost, &source);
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

static bool make_boosted(const struct boost *boost, const char *tools, struct diag *diag)
{
    struct bolt bolt = {tools, path_join(boost->scratch, "plain"),
                        path_join(boost->scratch, "counts")};
    const char *counting = draft_path(boost, "counting"), *draft = draft_path(boost, "draft");
    double plain_seconds = 0, boosted_seconds = 0;
    bool ok = folder_make(boost->scratch, diag) && link_with_relocations(boost, bolt.plain, diag) &&
              bolt_instrument(&bolt, counting, diag) &&
              compile_for_training(boost, counting, &(double){0}, diag) &&
              bolt_optimize(&bolt, draft, diag);
    /* One right after the other, since the stage's own compiles slow both down. */
    const char *expected =
        ok ? compile_for_training(boost, boost->compile.compiler, &plain_seconds, diag) : NULL;
    const char *object =
        expected ? compile_for_training(boost, draft, &boosted_seconds, diag) : NULL;
    if (!object)
        return false;
    if (!file_equal(object, expected))
        return diag_error(diag, NULL, "after BOLT, clang makes another object of the same file");
    /* A copy is synced, so a power cut leaves no half of a compiler under that name. */
    size_t length;
    const char *bytes = file_read(draft, &length);
    if (!file_write_bytes(boosted_path(&boost->compile), bytes, length, 0777, diag))
        return false;
    tell(text_format(SAYS_BOOSTED "%.1f s, from %.1f s", boosted_seconds, plain_seconds));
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

static bool came_from_store(const struct plan *plan, const char *folder)
{
    struct journal journal;
    journal_read(&journal, plan->work, &(struct diag){0});
    return journal_history(&journal, plan_step_of(plan, STEP_BUILD, path_name(folder))->id)
        .last.from_store;
}

static bool boost_clang(struct boost *boost, const struct plan *plan, const struct step *step,
                        struct diag *diag)
{
    const char *stage = plan_stage(plan, step->stage)->folder, *tools = find_tools();
    boost->compile = some_compile_of(boost, stage);
    if (!boost->compile.compiler)
        return diag_error(diag, NULL, "no compile of %s goes through llboot's launcher", stage);
    const char *boosted = boosted_path(&boost->compile);
    if (path_exists(boosted))
        return true;
    /* Stage 2 has the instrumented stage's clang, but its identity holds the profile too. */
    const struct stage *trained = plan_stage(plan, "instrumented");
    struct invocation instrumented = some_compile_of(boost, trained ? trained->folder : NULL);
    if (text_equal(instrumented.compiler, boost->compile.compiler) &&
        link(boosted_path(&instrumented), boosted) == 0)
        return true;
    if (came_from_store(plan, boost->previous)) {
        puts("not boosted: that takes the objects of the stage before, which came from the store");
        return true;
    }
    if (chdir(boost->previous) != 0)
        return diag_errno(diag, "enter", boost->previous);
    if (!remove_all(boost, BOOSTED_PREFIX "*", diag))
        return false;
    const char *reason = plan->optimization.always_boost ? NULL : objection(boost, plan, step);
    if (reason) {
        printf("not boosted: %s\n", reason);
        return true;
    }
    if (tools) {
        struct budget budget = {plan->work, (long)plan->jobs, plan->memory};
        int ticket = budget_reserve(&budget, memory_needed(boost), "BOLT");
        bool ok = make_boosted(boost, tools, diag);
        budget_release(ticket);
        return ok;
    }
    diag_error(diag, NULL, "there is no llvm-bolt on PATH, which would make this stage faster");
    return diag_remedy(
        diag, "install BOLT 18 or newer (Debian: bolt-19 libbolt-19-dev), or use --boost none");
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    struct boost boost = {.settings = node_get(data_yaml("stages/training.yaml"), "boost"),
                          .ninja = plan->ninja,
                          .previous = plan_stage(plan, step->stage)->previous};
    boost.scratch = draft_path(&boost, "scratch");
    bool always = plan->optimization.always_boost;
    struct diag optional = {0};
    bool ok = boost_clang(&boost, plan, step, always ? diag : &optional);
    if (!ok && !always) {
        LIST_EACH (message, optional.messages)
            message->severity = SEVERITY_NOTE;
        tell_messages(&optional);
        tell("the build goes on with the plain clang");
    }
    return remove_all(&boost, BOOSTED_PREFIX ".*", diag) && (ok || !always) ? EXIT_OK : EXIT_FAILED;
}

const struct action boost_action = {run};
