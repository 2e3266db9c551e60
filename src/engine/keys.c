#include "engine/keys.h"

#include "base/digest.h"
#include "os/path.h"

enum { MOST_NAMED_CHANGES = 4 };

#define RESULT_OF "the result of "

struct journal_entry step_start_entry(const struct plan *plan, const struct step *step,
                                      const struct journal *journal)
{
    struct journal_entry entry = {step->id, STARTED};
    const struct step_kind_facts *kind = &step_kinds[step->kind];
    pairs_put(&entry.inputs, "llboot", text_format("%s %d", kind->name, kind->version));
    LIST_EACH (input, step->inputs)
        pairs_put(&entry.inputs, input->name, input->value);
    LIST_EACH (path, step->watch) {
        const char *digest = digest_file(*path);
        pairs_put(&entry.inputs, *path, digest ? digest_short(digest) : "missing");
    }
    LIST_EACH (need, step->needs) {
        const char *result = journal_history(journal, *need).last.result;
        pairs_put(&entry.inputs,
                  plan_step(plan, *need)->kind == STEP_PATCH ? "the source"
                                                             : text_format(RESULT_OF "%s", *need),
                  result ? result : "none");
    }
    struct buffer all = {0};
    LIST_EACH (input, entry.inputs)
        buffer_format(&all, "%s=%s\n", *input->name == '/' ? "" : input->name, input->value);
    entry.key = digest_bytes(all.data, all.length);
    return entry;
}

/* Other steps' results are named only if nothing else has changed. */
static const char *name_changes(struct pairs before, struct pairs now)
{
    struct strings names = pairs_names(now), changed = {0}, results = {0};
    strings_add_all(&names, pairs_names(before));
    LIST_EACH (name, names)
        if (!text_equal(pairs_get(before, *name), pairs_get(now, *name)))
            strings_add_once(text_starts(*name, RESULT_OF) ? &results : &changed, *name);
    changed = changed.count ? changed : results;
    if (changed.count == 1 &&
        !(pairs_find(before, *changed.items) && pairs_find(now, *changed.items)))
        return text_format("%s was %s", *changed.items,
                           pairs_find(now, *changed.items) ? "added" : "dropped");
    if (changed.count <= MOST_NAMED_CHANGES)
        return text_format("%s changed", changed.count ? strings_join(changed, ", ") : "an order");
    size_t others = changed.count - MOST_NAMED_CHANGES;
    changed.count = MOST_NAMED_CHANGES;
    return text_format("%s and %zu more changed", strings_join(changed, ", "), others);
}

/* The steps of one stage share its folder, so each undoes what those after it have made there. */
static const char *undone_by(const struct plan *plan, const struct step *step,
                             const struct journal *journal, size_t position)
{
    LIST_EACH (need, step->needs)
        if (step_has(step, IN_STAGE) && text_equal(plan_step(plan, *need)->stage, step->stage) &&
            journal_history(journal, *need).position > position)
            return *need;
    return NULL;
}

const char *step_reason_to_run(const struct plan *plan, const struct step *step,
                               const struct journal *journal, step_probe *probe)
{
    struct step_history history = journal_history(journal, step->id);
    const struct journal_entry *last = &history.last;
    if (last->state == NEVER_RUN || plan->from_format_1)
        return last->state == DONE ? NULL : "";
    if (!last->key)
        return "an older llboot ran it";
    struct journal_entry now = step_start_entry(plan, step, journal);
    if (!text_equal(now.key, last->key))
        return name_changes(last->inputs, now.inputs);
    if (last->state != DONE)
        return last->state == FAILED ? "it failed last time" : "it was interrupted";
    const char *other = undone_by(plan, step, journal, history.position);
    if (other)
        return text_format("%s ran again", other);
    /* The store holds only what a stage's last step makes. */
    LIST_EACH (output, step->outputs)
        if ((!last->from_store || step->kind == STEP_BUILD) && !path_exists(*output))
            return text_format("%s is missing", *output);
    return probe(plan, step);
}

const char **plan_reasons_to_run(const struct plan *plan, size_t count,
                                 const struct journal *journal, step_probe *probe)
{
    const char **reasons = mem_alloc((count + 1) * sizeof *reasons);
    for (size_t i = 0; i < count; i++) {
        const struct step *step = &plan->steps.items[i];
        LIST_EACH (id, step->needs) {
            const struct step *need = plan_step(plan, *id);
            bool said_no = need->go_on && journal_history(journal, *id).last.state == FAILED;
            if (reasons[need - plan->steps.items] && !said_no)
                reasons[i] = text_format("%s is not finished", *id);
        }
        reasons[i] = reasons[i] ? reasons[i] : step_reason_to_run(plan, step, journal, probe);
    }
    return reasons;
}
