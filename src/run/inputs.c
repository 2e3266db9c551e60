#include "run/inputs.h"

#include "base/digest.h"
#include "install/prefix.h"
#include "os/file.h"
#include "os/path.h"
#include "source/fetch.h"
#include "source/sync.h"
#include "source/tree.h"
#include "stage/outside.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED_CHANGES = 4 };

static void add_input(json_object *inputs, const char *name, const char *value)
{
    json_put_text(inputs, name, digest_short(value));
}

/* Each CMake variable is an input of its own, so that a change can be named. */
static void add_command(json_object *inputs, const char *name, struct strings argv)
{
    struct strings rest = {0};
    LIST_EACH (word, argv) {
        if (text_starts(*word, "-D"))
            add_input(inputs, text_slice(*word + 2, strcspn(*word + 2, "=")), *word);
        else
            strings_add(&rest, *word);
    }
    add_input(inputs, name, strings_join(rest, "\n"));
}

json_object *step_inputs(json_object *step)
{
    json_object *inputs = json_new(), *with = json_get(step, "with");
    struct strings argv = json_strings(step, "argv"), names = json_keys(with),
                   watched = json_strings(step, "watch");
    argv.count -= (size_t)json_int(step, "tuning");
    add_command(inputs, "its command", argv);
    LIST_EACH (name, names) {
        if (text_equal(*name, "configure"))
            add_command(inputs, *name, json_strings(with, *name));
        else
            add_input(inputs, *name, json_compact(json_get(with, *name)));
    }
    struct strings variables = json_strings(step, "env");
    LIST_EACH (variable, variables)
        add_input(inputs, text_format("$%.*s", (int)strcspn(*variable, "="), *variable), *variable);
    LIST_EACH (path, watched)
        add_input(inputs, *path, tree_fingerprint(*path));
    return inputs;
}

static struct strings changed_inputs(json_object *before, json_object *now)
{
    struct strings names = json_keys(now), changed = {0};
    strings_add_all(&names, json_keys(before));
    LIST_EACH (name, names)
        if (!text_equal(json_text(before, *name), json_text(now, *name)))
            strings_add_once(&changed, *name);
    return changed;
}

static const char *name_changes(struct strings changed)
{
    if (changed.count <= MOST_NAMED_CHANGES)
        return text_format("%s changed", strings_join(changed, ", "));
    size_t others = changed.count - MOST_NAMED_CHANGES;
    changed.count = MOST_NAMED_CHANGES;
    return text_format("%s and %zu more changed", strings_join(changed, ", "), others);
}

/* A Slurm job builds the source as it was submitted, and leaves other jobs' stages alone: its node
 * may have other system files. */
static const char *probe(json_object *plan, json_object *step)
{
    const char *kind = json_text(step, "probe"),
               *job = getenv("SLURM_JOB_ID") ? json_text(plan, "job") : NULL;
    if (text_equal(kind, "prefix"))
        return prefix_fault(plan);
    if (text_equal(kind, "archive"))
        return job ? NULL : fetch_outdated(plan);
    if (text_equal(kind, "source"))
        return sync_outdated(plan, !job);
    if (!text_equal(kind, "outside") || (job && !text_starts(json_text(step, "id"), job)))
        return NULL;
    struct strings changed = outside_changes(json_text(json_get(step, "with"), "folder"));
    return changed.count ? text_format("%s changed", strings_summary(changed)) : NULL;
}

const char *step_reason_to_run(json_object *plan, json_object *step, json_object *inputs,
                               const struct journal *journal)
{
    struct step_history history = journal_history(journal, json_text(step, "id"));
    if (!history.state)
        return "";
    struct strings changed = changed_inputs(history.inputs, inputs);
    if (changed.count)
        return name_changes(changed);
    if (!text_equal(history.state, "done"))
        return text_equal(history.state, "failed") ? "it failed last time" : "it was interrupted";

    struct strings needs = json_strings(step, "needs"), outputs = json_strings(step, "outputs");
    LIST_EACH (need, needs)
        if (journal_history(journal, *need).position > history.position)
            return text_format("%s ran again", *need);
    LIST_EACH (output, outputs)
        if (!path_exists(*output))
            return text_format("%s is missing", *output);
    struct strings twins = json_strings(step, "twins");
    if (twins.count && !file_equal(twins.items[0], twins.items[1]))
        return text_format("%s is not the one that it wrote", twins.items[0]);
    return probe(plan, step);
}
