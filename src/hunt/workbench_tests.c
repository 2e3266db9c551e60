/* The workbench's tests: what each needs, and running some. */
#include "hunt/workbench.h"

#include "engine/explain.h"
#include "model/reach.h"
#include "os/file.h"
#include "os/path.h"
#include "os/supervise.h"
#include "steps/test/build.h"

#include <string.h>
#include <unistd.h>

#define CHOSEN_FILE "chosen.txt"

static void count(size_t done, size_t total)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%zu of %zu\033[K", done, total);
}

static struct lit lit_of(const struct workbench *bench, const char *component)
{
    struct lit lit = lit_for(bench->plan, plan_test_run(bench->plan, component));
    lit.say = workbench_say;
    lit.count = count;
    return lit;
}

/* A runtime's tests are in a build of their own, which only a whole build configures. */
static bool is_nested(const struct workbench *bench, const char *component)
{
    return !text_equal(plan_test_run(bench->plan, component)->folder,
                       plan_last_stage(bench->plan)->folder);
}

bool workbench_build_tests(struct workbench *bench, const char *component)
{
    struct lit lit = lit_of(bench, component);
    struct diag found = {0};
    if (is_nested(bench, component) && !workbench_build(bench, STRINGS("all")))
        return false;
    bool ok = lit_build(&lit, (struct strings){0}, &found);
    bench->graph = graph_read(bench->graph.folder);
    bench->failure = ok ? NULL : found.messages.items[0].what;
    if (explain_is_the_machines(bench->failure))
        diag_append(bench->diag, &found);
    return ok;
}

static bool find_command(struct workbench *bench, struct lit *lit)
{
    lit_find_command(lit);
    if (lit->command.argv.count)
        return true;
    diag_error(bench->diag, NULL, "%s is not one plain run of lit, so its tests cannot be chosen",
               lit->run->target);
    return diag_remedy(bench->diag, "leave %s out of tests", lit->run->component);
}

static const char *next_field(char **cursor)
{
    const char *field = strsep(cursor, "\t");
    return field ? field : "";
}

/* In place, since LLVM's tests have millions of words. */
static struct strings split(const char *field, const char *separator)
{
    struct strings words = {0};
    for (char *cursor = (char *)field, *word; (word = strsep(&cursor, separator));)
        if (*word)
            strings_add(&words, word);
    return words;
}

/* With `names`, which are lit's own, it may leave other tests out. */
static bool describe(struct workbench *bench, const char *component, struct strings names,
                     bool kept, struct described_tests *tests)
{
    struct lit lit = lit_of(bench, component);
    const char *path = path_join(lit.folder, names.count ? "chosen.tsv" : "described.tsv"),
               *list = names.count ? path_join(lit.folder, CHOSEN_FILE) : NULL;
    struct diag found = {0};
    if (list && !file_write(list, strings_join(names, "\n"), bench->diag))
        return false;
    if (!kept && !(find_command(bench, &lit) && lit_describe(&lit, list, path, &found))) {
        bench->failure = found.failed ? found.messages.items[0].what : NULL;
        return false;
    }
    char *cursor = file_read(path, NULL);
    if (!cursor)
        return false;
    for (char *line; (line = text_next_line(&cursor));) {
        struct described_test *test = LIST_ADD(*tests);
        test->component = component;
        test->name = next_field(&line);
        test->file = next_field(&line);
        test->root = next_field(&line);
        test->words = split(next_field(&line), " ");
        test->paths = split(next_field(&line), ":");
        test->included = split(next_field(&line), ":");
        if (is_nested(bench, component))
            test->words = STRINGS("*");
    }
    return true;
}

bool workbench_describe(struct workbench *bench, const char *component, bool kept,
                        struct described_tests *tests)
{
    return describe(bench, component, (struct strings){0}, kept, tests);
}

/* Some names of a program are links that Ninja does not know of. */
static void add_program(const struct workbench *bench, const char *word, struct strings *tools)
{
    const struct graph *graph = &bench->graph;
    const char *name = text_format("bin/%s", word);
    if (!map_get(graph->maker, name)) {
        const char *target = file_link_target(path_join(graph->folder, name));
        name = target ? text_format("bin/%s", path_name(target)) : NULL;
    }
    if (!name || !map_get(graph->maker, name) || strings_have(*tools, name))
        return;
    strings_add(tools, name);
    struct strings started = node_words(reach_data("starts"), text_slice(word, strcspn(word, "+")));
    LIST_EACH (other, started)
        add_program(bench, *other, tools);
}

struct strings workbench_tools_of(const struct workbench *bench, const struct described_test *test)
{
    struct strings tools = {0};
    LIST_EACH (word, test->words)
        add_program(bench, *word, &tools);
    struct strings paths = STRINGS(test->file);
    strings_add_all(&paths, test->paths);
    LIST_EACH (path, paths) {
        const char *name = graph_name(&bench->graph, *path);
        const struct edge *edge = map_get(bench->graph.maker, name);
        if (edge && !text_equal(edge->rule, "phony"))
            strings_add_once(&tools, name);
    }
    return tools;
}

bool test_is_named(const struct described_test *test, const char *name)
{
    if (text_equal(test->name, name) || text_ends(test->file, text_format("/%s", name)))
        return true;
    return test_is_shard(test->name) &&
           text_starts(name, text_format("%s/", path_parent(path_parent(test->name))));
}

static bool find_named(struct workbench *bench, struct strings components, struct strings names,
                       struct described_tests *found)
{
    *found = (struct described_tests){0};
    bool has_path = false;
    LIST_EACH (name, names)
        has_path |= !strstr(*name, " :: ");
    LIST_EACH (component, components) {
        struct described_tests all = {0};
        if (!describe(bench, *component, has_path ? (struct strings){0} : names, false, &all))
            return false;
        LIST_EACH (test, all)
            LIST_EACH (name, names)
                if (strstr(*name, path_name(test->file)) && test_is_named(test, *name))
                    *LIST_ADD(*found) = *test;
    }
    return true;
}

/* lit finds a unit test only once its program is there. "Suite :: Folder/./Program/Case/Test" names
 * it. */
static void add_unit_test_program(const struct workbench *bench, const char *name,
                                  struct strings *targets)
{
    const char *mark = strstr(name, "/./");
    const char *program = mark ? text_slice(mark + 3, strcspn(mark + 3, "/")) : NULL;
    if (program && map_get(bench->graph.maker, program))
        strings_add_once(targets, program);
}

bool workbench_build_for(struct workbench *bench, struct strings components, struct strings names,
                         struct described_tests *found)
{
    struct strings targets = {0};
    LIST_EACH (component, components) {
        struct strings needs = node_words(reach_data("lit_needs"), "all");
        strings_add_all(&needs, node_words(reach_data("lit_needs"), *component));
        LIST_EACH (need, needs)
            if (map_get(bench->graph.maker, *need))
                strings_add_once(&targets, *need);
        if (is_nested(bench, *component) && !workbench_build_tests(bench, *component))
            return false;
    }
    LIST_EACH (name, names)
        add_unit_test_program(bench, *name, &targets);
    if (!workbench_build(bench, targets) || !find_named(bench, components, names, found))
        return false;
    targets = (struct strings){0};
    LIST_EACH (test, *found) {
        struct strings tools = workbench_tools_of(bench, test);
        LIST_EACH (tool, tools)
            strings_add_once(&targets, *tool);
        if (strings_have(test->words, "*") && !workbench_build_tests(bench, test->component))
            return false;
    }
    return workbench_build(bench, targets);
}

void workbench_run(struct workbench *bench, const char *component, struct strings names, bool alone,
                   struct results *results)
{
    struct lit lit = lit_of(bench, component);
    const char *list = path_join(lit.folder, CHOSEN_FILE);
    size_t first = results->tests.count;
    lit.total = names.count;
    if (!names.count || supervise_stop_signal() || !find_command(bench, &lit) ||
        !file_write(list, strings_join(names, "\n"), bench->diag))
        return;
    lit_run(&lit, (struct lit_request){"chosen", .alone = alone, .chosen = list}, results);
    for (size_t i = first; i < results->tests.count; i++)
        if (lit_failed(results->tests.items[i].code))
            results->tests.items[i].repeat = lit_repeat_command(&lit, results->tests.items[i].name);
}
