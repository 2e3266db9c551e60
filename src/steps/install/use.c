#include "steps/install/use.h"

#include "base/data.h"
#include "base/json.h"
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
    {"module.lua", "share/llboot/lmod/llvm/${module}.lua", lua_string,
     "prepend_path(\"%s\", root .. %s)\n", "setenv(\"%s\", root .. %s)\n", "depends_on(%s)\n"},
    {"module.tcl", "share/llboot/modulefiles/llvm/${module}", tcl_string,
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

/* JSON is YAML, and keeps paths text. */
static bool write_spack_entry(const char *root, const struct plan *plan, struct diag *diag)
{
    static const char *const compilers[][2] = {
        {"c", "clang"}, {"cxx", "clang++"}, {"fortran", "flang"}};
    struct strings variants = STRINGS("clang", "flang", "lld", "lldb", "mlir", "polly");
    json_object *file = json_new(),
                *entry = json_append_object(json_put_array(
                    json_put_object(json_put_object(file, "packages"), "llvm"), "externals")),
                *paths = json_put_object(json_put_object(entry, "extra_attributes"), "compilers");
    struct buffer spec = {0};
    buffer_format(&spec, "llvm@%s", plan->llvm_version);
    LIST_EACH (name, variants)
        buffer_format(&spec, " %c%s",
                      strings_have(plan->components, *name) ||
                              path_exists(text_format("%s/bin/%s", root, *name))
                          ? '+'
                          : '~',
                      *name);
    json_put_text(entry, "spec", spec.data);
    json_put_text(entry, "prefix", plan->prefix);
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        if (path_exists(text_format("%s/bin/%s", root, compilers[i][1])))
            json_put_text(paths, compilers[i][0],
                          text_format("%s/bin/%s", plan->prefix, compilers[i][1]));
    return file_write(path_join(root, "share/llboot/spack.yaml"),
                      text_format("# Written by llboot. `spack config add -f THIS_FILE` makes this "
                                  "an external compiler.\n%s",
                                  json_pretty(file)),
                      diag);
}

static bool copy_python_files(const char *root, const struct plan *plan, struct diag *diag)
{
    static const char *const packages[][2] = {{"clang", "clang/bindings/python/clang"},
                                              {"mlir", "mlir/python/mlir"}};
    for (size_t i = 0; strings_have(plan->switches, "python_files") && i < COUNT_OF(packages);
         i++) {
        const char *from = path_join(plan->source, packages[i][1]);
        struct strings files = strings_have(plan->components, packages[i][0])
                                   ? folder_files(from, "__pycache__")
                                   : (struct strings){0};
        LIST_EACH (file, files)
            if (text_ends(*file, ".py") &&
                !file_copy(path_join(from, *file),
                           text_format("%s/lib/python/%s/%s", root, packages[i][0], *file), 0666,
                           diag))
                return false;
    }
    return true;
}

bool use_write_files(const char *root, const struct plan *plan, struct diag *diag)
{
    if (!copy_python_files(root, plan, diag) || !write_spack_entry(root, plan, diag))
        return false;
    struct strings modules = STRINGS(plan->installation.gcc_module);
    strings_add_all(&modules, plan->installation.toolkit_modules);
    for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
        struct pairs values = {0};
        pairs_put(&values, "version", plan->llvm_version);
        pairs_put(&values, "module",
                  text_format("%s%s%s", plan->llvm_version, plan->variant ? "-" : "",
                              plan->variant ? plan->variant : ""));
        pairs_put(&values, "components", strings_join(plan->components, ", "));
        if (form->string) {
            pairs_put(&values, "prefix", form->string(plan->prefix));
            pairs_put(&values, "settings", settings_in(form, root));
            struct buffer loads = {0};
            for (size_t i = 0; form->load && i < modules.count; i++)
                buffer_format(&loads, form->load, form->string(modules.items[i]));
            pairs_put(&values, "load_modules", loads.data);
        }
        const char *text =
            template_fill(data_text(path_join("share/install", form->template)), values);
        if (!file_write_bytes(path_join(root, template_fill(form->path, values)), text,
                              strlen(text), text_starts(form->path, "bin/") ? 0777 : 0666, diag))
            return false;
    }
    return true;
}
