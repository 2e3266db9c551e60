#include "lit/site.h"

#include "base/units.h"
#include "gpu/support.h"
#include "os/file.h"
#include "os/path.h"

#define MARK "  # set by llboot"
#define BEFORE_MAIN_CONFIG "lit.llvm.initialize("

struct amendment {
    const char *files; /* a pattern, below the build folder */
    const char *after; /* the start of a line */
    struct strings lines;
};

static const char *python_string(const char *text)
{
    json_object *holder = json_new();
    json_put_text(holder, "text", text);
    return json_compact(json_get(holder, "text"));
}

/* The GPU tests use the install's CUDA. flang has no flag for it, and goes by PATH. */
static struct amendment use_cuda(const char *cuda)
{
    struct amendment amendment = {"{offload,openmp/libomptarget}/test/*/lit.site.cfg",
                                  "config.cuda_path ="};
    if (cuda)
        amendment.lines = STRINGS(text_format("config.cuda_path = %s", python_string(cuda)),
                                  "config.environment['PATH'] = "
                                  "config.cuda_path + '/bin:' + config.environment['PATH']");
    return amendment;
}

/* compiler-rt's tests turn .cfg files off, and would take the newest GCC, even one with no C++. */
static struct amendment keep_pinned_gcc(const char *config)
{
    const char *flag = shell_word(text_format("--config=%s", config));
    return (struct amendment){"compiler-rt/test/lit.common.configured", BEFORE_MAIN_CONFIG,
                              STRINGS(text_format("lit_config.params['append_target_cflags'] = %s",
                                                  python_string(flag)))};
}

/* flang's tests leave them on, and the pinned GCC would win over one that a test names. */
static struct amendment yield_to_named_gcc(void)
{
    return (struct amendment){"tools/flang/test/lit.site.cfg.py", BEFORE_MAIN_CONFIG,
                              STRINGS("config.substitutions.append(('--gcc-toolchain=', "
                                      "'--no-default-config --gcc-toolchain='))")};
}

static bool apply(json_object *run, struct amendment amendment, struct diag *diag)
{
    struct strings files = path_glob(json_text(run, "folder"), amendment.files);
    LIST_EACH (file, files) {
        struct buffer text = {0};
        char *rest = file_read(*file, NULL);
        if (!rest)
            return diag_errno(diag, "read", *file);
        for (const char *line; (line = text_next_line(&rest));) {
            if (text_ends(line, MARK))
                continue;
            buffer_format(&text, "%s\n", line);
            if (text_starts(line, amendment.after))
                LIST_EACH (added, amendment.lines)
                    buffer_format(&text, "%s" MARK "\n", *added);
        }
        if (!file_write(*file, buffer_text(&text), diag))
            return false;
    }
    return true;
}

bool site_amend(json_object *run, const char *llvm, struct diag *diag)
{
    const char *component = json_text(run, "component"), *config = json_text(run, "driver_config");
    if (text_equal(component, gpu_tests_component(llvm)))
        return apply(run, use_cuda(json_text(run, "cuda_path")), diag);
    if (config && text_equal(component, "compiler-rt"))
        return apply(run, keep_pinned_gcc(config), diag);
    if (config && text_equal(component, "flang"))
        return apply(run, yield_to_named_gcc(), diag);
    return true;
}
