#include "steps/test/site.h"

#include "base/data.h"
#include "base/json.h"
#include "base/template.h"
#include "base/units.h"
#include "host/gpu/support.h"
#include "os/file.h"
#include "os/path.h"

#define MARK "  # set by llboot"

static const char *python_string(const char *text)
{
    return text ? json_compact(json_adopt(json_object_new_string(text))) : NULL;
}

static bool amend(const char *path, const struct node *row, struct pairs values, struct diag *diag)
{
    struct strings lines =
        pairs_get(values, node_text(row, "with")) ? node_words(row, "lines") : (struct strings){0};
    struct buffer text = {0};
    char *rest = file_read(path, NULL);
    if (!rest)
        return diag_errno(diag, "read", path);
    for (const char *line; (line = text_next_line(&rest));) {
        if (text_ends(line, MARK))
            continue;
        buffer_format(&text, "%s\n", line);
        if (text_starts(line, node_text(row, "after")))
            LIST_EACH (added, lines)
                buffer_format(&text, "%s" MARK "\n", template_fill(*added, values));
    }
    return file_write(path, buffer_text(&text), diag);
}

bool site_amend(const struct test_run *run, const char *llvm, struct diag *diag)
{
    const char *component =
        text_equal(run->component, gpu_tests_component(llvm)) ? "gpu" : run->component;
    struct pairs values = {0};
    pairs_put(&values, "cuda_path", python_string(run->cuda_path));
    if (run->driver_config)
        pairs_put(&values, "config_flag",
                  python_string(shell_word(text_format("--config=%s", run->driver_config))));
    LIST_EACH (row, data_yaml("stages/lit.yaml")->children) {
        struct strings files = path_glob(run->folder, node_text(row, "files"));
        LIST_EACH (file, files)
            if (text_equal(node_text(row, "component"), component) &&
                !amend(*file, row, values, diag))
                return false;
    }
    return true;
}
