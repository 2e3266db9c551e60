#include "lit/toolkit.h"

#include "base/json.h"
#include "os/file.h"
#include "os/path.h"

#define MARK "  # set by llboot"

/* flang has no --cuda-path, and goes by the first ptxas on PATH. */
static void add_settings(struct buffer *text, const char *cuda)
{
    json_object *settings = json_new();
    json_put_text(settings, "cuda", cuda);
    buffer_format(text, "config.cuda_path = %s" MARK "\n",
                  json_compact(json_get(settings, "cuda")));
    buffer_add(text, "config.environment['PATH'] = "
                     "config.cuda_path + '/bin:' + config.environment['PATH']" MARK "\n");
}

bool lit_use_cuda(const char *folder, const char *cuda, struct diag *diag)
{
    struct strings files = path_glob(folder, "{offload,openmp/libomptarget}/test/*/lit.site.cfg");
    LIST_EACH (file, files) {
        struct buffer text = {0};
        char *rest = file_read(*file, NULL);
        if (!rest)
            return diag_errno(diag, "read", *file);
        for (const char *line; (line = text_next_line(&rest));) {
            if (text_ends(line, MARK))
                continue;
            buffer_format(&text, "%s\n", line);
            if (cuda && text_starts(line, "config.cuda_path ="))
                add_settings(&text, cuda);
        }
        if (!file_write(*file, buffer_text(&text), diag))
            return false;
    }
    return true;
}
