#include "model/quirks.h"

#include "base/data.h"
#include "base/facts.h"

#include <assert.h>

bool llvm_has_quirk(const char *llvm, const char *name)
{
    const struct node *quirk = node_get(data_yaml("stages/quirks.yaml"), name);
    assert(quirk);
    return facts_hold(&(struct facts){llvm}, node_words(quirk, "when"));
}

const char *llvm_data_name(int major, const char *name)
{
    return text_format("stages/llvm/%d/%s", major, name);
}

/* Most clashes outlive a release, and a table knows only the projects that were built for it. So
 * each version's corrects those before it, and a version older than all takes the oldest. */
struct strings llvm_batch_tables(const char *llvm)
{
    enum { NEWEST = 99 };
    struct strings tables = {0};
    for (int major = 1; major <= (tables.count ? version_major(llvm) : NEWEST); major++)
        if (data_text(llvm_data_name(major, "batches.txt")))
            strings_add(&tables, data_text(llvm_data_name(major, "batches.txt")));
    return tables;
}

/* Each version's corrects those before it. */
const char *llvm_pruned_table(const char *llvm)
{
    const char *table = NULL, *earlier;
    for (int major = version_major(llvm);
         (earlier = data_text(llvm_data_name(major, "pruned.txt"))); major--)
        table = text_format("%s%s", earlier, table ? table : "");
    return table;
}
