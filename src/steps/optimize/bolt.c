#include "steps/optimize/bolt.h"

#include "base/data.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/optimize/train.h"

static struct strings command(const struct bolt *bolt, const char *output)
{
    return STRINGS(path_join(bolt->tools, "llvm-bolt"), bolt->plain, "-o", output);
}

bool bolt_instrument(const struct bolt *bolt, const char *output, struct diag *diag)
{
    struct strings argv = command(bolt, output);
    strings_add_all(&argv, STRINGS("-instrument", "-instrumentation-file-append-pid",
                                   text_format("-instrumentation-file=%s/clang", bolt->counts)));
    return folder_make(bolt->counts, diag) && training_tool(argv, diag);
}

bool bolt_optimize(const struct bolt *bolt, const char *output, struct diag *diag)
{
    const char *merged = text_format("%s.fdata", bolt->counts);
    struct strings merge = STRINGS(path_join(bolt->tools, "merge-fdata"), "-o", merged),
                   optimize = command(bolt, output);
    strings_add_all(&merge, path_glob(bolt->counts, "*"));
    strings_add_all(&optimize, STRINGS("-data", merged));
    strings_add_all(&optimize, node_words(data_yaml("stages/training.yaml"), "bolt"));
    return training_tool(merge, diag) && training_tool(optimize, diag);
}
