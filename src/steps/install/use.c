#include "steps/install/use.h"

#include "base/data.h"
#include "base/template.h"
#include "base/units.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/prefix/prefix.h"

#include <string.h>

/* Lua and Tcl both take a backslash before these, inside double quotes. */
static const char *quoted(const char *text, const char *special)
{
    struct buffer out = {0};
    for (; *text; text++)
        buffer_format(&out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    return text_format("\"%s\"", buffer_text(&out));
}

static const char *lua_string(const char *text)
{
    return quoted(text, "\\\"\n");
}

static const char *tcl_string(const char *text)
{
    return quoted(text, "\\\"$[]{}");
}

static const char *shell_string(const char *text)
{
    return shell_word(text);
}

/* Each form's lines take a variable's name, and then a path below the prefix, as a string. */
static const struct form {
    const char *template, *path;
    const char *(*string)(const char *text);
    const char *prepend, *set, *load;
} forms[] = {
    {"env.sh.in", "share/llboot/env.sh", shell_string,
     "export %1$s=\"$llvm_root\"%2$s\"${%1$s:+:$%1$s}\"\n", "export %s=\"$llvm_root\"%s\n", NULL},
    {"module.lua", "share/llboot/lmod/llvm/${version}.lua", lua_string,
     "prepend_path(\"%s\", root .. %s)\n", "setenv(\"%s\", root .. %s)\n", "depends_on(%s)\n"},
    {"module.tcl", "share/llboot/modulefiles/llvm/${version}", tcl_string,
     "prepend-path %s [format %%s%%s $root %s]\n", "setenv %s [format %%s%%s $root %s]\n",
     "module load %s\n"},
    {"toolchain.cmake", "share/llboot/toolchain.cmake"},
    {"relocate.sh", "bin/llboot-relocate"},
};

/* No CPATH and no LD_LIBRARY_PATH: the drivers need neither, and both mislead other compilers. */
static const char *settings_in(const struct form *form, const char *root)
{
    static const char *const searched[][2] = {{"PATH", "/bin"}, {"CMAKE_PREFIX_PATH", ""}};
    static const char *const named[][2] = {{"LLVM_ROOT", ""},
                                           {"ASAN_SYMBOLIZER_PATH", "/bin/llvm-symbolizer"}};
    struct buffer lines = {0};
    struct strings python = prefix_python_folders(root);
    for (size_t i = 0; i < COUNT_OF(searched); i++)
        buffer_format(&lines, form->prepend, searched[i][0], form->string(searched[i][1]));
    LIST_EACH (folder, python)
        buffer_format(&lines, form->prepend, "PYTHONPATH", form->string(*folder + strlen(root)));
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (path_exists(text_format("%s%s", root, named[i][1])))
            buffer_format(&lines, form->set, named[i][0], form->string(named[i][1]));
    return text_trim(lines.data);
}

bool use_write_files(const char *root, const struct plan *plan, struct diag *diag)
{
    const char *module = plan->installation.gcc_module;
    for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
        struct pairs values = {0};
        pairs_put(&values, "version", plan->llvm_version);
        pairs_put(&values, "components", strings_join(plan->components, ", "));
        if (form->string) {
            pairs_put(&values, "prefix", form->string(plan->prefix));
            pairs_put(&values, "settings", settings_in(form, root));
            pairs_put(&values, "load_gcc",
                      module && form->load ? text_format(form->load, form->string(module)) : NULL);
        }
        const char *text =
            template_fill(data_text(path_join("share/install", form->template)), values);
        if (!file_write_bytes(path_join(root, template_fill(form->path, values)), text,
                              strlen(text), text_starts(form->path, "bin/") ? 0777 : 0666, diag))
            return false;
    }
    return true;
}
