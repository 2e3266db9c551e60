#include "recipe/easyconfig/easyconfig.h"

#include "base/units.h"
#include "os/input.h"
#include "os/path.h"
#include "recipe/easyconfig/translator.h"
#include "recipe/write.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

bool easyconfig_is_named(const char *path)
{
    return text_ends(text_lower(path), ".eb");
}

static void set_switch(struct translator *translator, const char *name, enum option_id id,
                       bool fallback)
{
    eb_set(translator, name, id, eb_switch(translator, name, fallback) ? "true" : "false");
}

/* `fallback` may be NULL. */
static void set_values(struct translator *translator, const char *name, enum option_id id,
                       const char *fallback)
{
    json_object *value = eb_value(translator, name), *items = eb_list(translator, name);
    if (!value || !option_repeats(id))
        eb_set(translator, name, id, value ? eb_text(translator, name, value) : fallback);
    else
        JSON_EACH (item, items)
            eb_set(translator, name, id, eb_text(translator, name, item));
}

static void set_variables(struct translator *translator, const char *name, const char *variables,
                          bool on)
{
    struct strings all = text_split(variables, " ");
    LIST_EACH (variable, all)
        eb_set(translator, name, OPT_CMAKE, text_format("%s=%s", *variable, on ? "ON" : "OFF"));
}

static bool builds(const struct translator *translator, const char *component)
{
    const struct recipe *recipe = &translator->result->recipe;
    return strings_have(recipe_list(recipe, OPT_PROJECTS), component) ||
           strings_have(recipe_list(recipe, OPT_RUNTIMES), component);
}

static const struct part {
    const char *name;
    enum option_id id;
    const char *components;
} parts[] = {
    {"build_lld", OPT_PROJECTS, "lld"},
    {"build_lldb", OPT_PROJECTS, "lldb"},
    {"build_bolt", OPT_PROJECTS, "bolt"},
    {"build_clang_extras", OPT_PROJECTS, "clang-tools-extra"},
    {"build_runtimes", OPT_RUNTIMES, "compiler-rt libunwind libcxxabi libcxx"},
};

static void translate_minimal(struct translator *translator)
{
    struct strings excluded = STRINGS("bootstrap", "full_llvm", "use_polly", "usepolly",
                                      "python_bindings", "build_openmp", "build_openmp_tools");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        strings_add(&excluded, parts[i].name);
    LIST_EACH (name, excluded) {
        if (eb_switch(translator, *name, false)) {
            diag_error(translator->diag, eb_place(translator, *name),
                       "%s and minimal (%s) contradict each other", *name,
                       eb_place(translator, "minimal"));
            diag_remedy(translator->diag, "set one of them to False");
        }
    }
    eb_set(translator, "minimal", OPT_PRESET, "minimal");
}

static void translate_toolchain(struct translator *translator)
{
    eb_set(translator, "minimal", OPT_PRESET, "default");
    eb_set(translator, "bootstrap", OPT_STAGES,
           eb_switch(translator, "bootstrap", true) ? "3" : "1");
    eb_set(translator, "minimal", OPT_PROJECTS, "clang flang mlir");
    for (const struct part *part = parts; part < parts + COUNT_OF(parts); part++)
        if (eb_switch(translator, part->name, false))
            eb_set(translator, part->name, part->id, part->components);
    if (eb_switch(translator, "use_polly", eb_switch(translator, "usepolly", false)))
        eb_set(translator, "use_polly", OPT_PROJECTS, "polly");
    set_switch(translator, "full_llvm", OPT_FULL_LLVM, false);
    set_switch(translator, "python_bindings", OPT_PYTHON_FILES, false);

    if (eb_switch(translator, "build_openmp", true)) {
        eb_set(translator, "build_openmp", OPT_RUNTIMES,
               eb_switch(translator, "build_openmp_offload", true) ? "openmp offload" : "openmp");
        set_switch(translator, "build_openmp_tools", OPT_OMPT, true);
        set_variables(translator, "build_openmp_tools", "OPENMP_ENABLE_OMPT_TOOLS",
                      eb_switch(translator, "build_openmp_tools", true));
        set_switch(translator, "build_openmp_library_aliases", OPT_OPENMP_ALIASES, false);
    } else if (!eb_switch(translator, "build_runtimes", false)) {
        eb_set(translator, "build_openmp", OPT_RUNTIMES, "none");
    }
}

/* A loaded module says where its library is, as in $EBROOTZLIB. */
static const char *library_setting(const char *key)
{
    char *variable = text_format("EBROOT%s", key);
    for (char *c = variable; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    const char *root = getenv(variable);
    return root && *root == '/' ? root : "on";
}

/* Returns the names of those for run time, in lower case. Only they turn anything on. */
static struct strings translate_dependencies(struct translator *translator)
{
    struct strings names = {0}, lists = STRINGS("builddependencies", "dependencies");
    LIST_EACH (list, lists) {
        json_object *entries = eb_list(translator, *list);
        JSON_EACH (entry, entries) {
            const char *name = eb_text(translator, *list, json_at(entry, 0));
            if (name && text_equal(*list, "dependencies"))
                strings_add(&names, text_lower(name));
        }
        if (json_count(entries))
            eb_remark(translator, *list,
                      "llboot installs and loads no %s, so make these available: %s", *list,
                      json_compact(entries));
    }
    bool full = recipe_switch(&translator->result->recipe, OPT_FULL_LLVM);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        bool on = strings_have(names, options[id].key) && !(full && id == OPT_LIBXML2) &&
                  (id != OPT_HWLOC || builds(translator, "openmp"));
        if (options[id].kind == KIND_LIBRARY)
            eb_set(translator, "dependencies", id, on ? library_setting(options[id].key) : "off");
    }
    if (builds(translator, "lldb"))
        set_variables(translator, "dependencies", "LLDB_ENABLE_SWIG LLDB_ENABLE_PYTHON",
                      strings_have(names, "swig") && !full);
    if (builds(translator, "openmp"))
        set_variables(translator, "dependencies", "LIBOMP_OMPD_GDB_SUPPORT",
                      strings_have(names, "gdb"));
    return names;
}

/* The site's list beats the file's. */
static void set_gpus(struct translator *translator, const char *name, enum option_id id,
                     const char *variable)
{
    const char *sites = getenv(variable);
    if (!sites || !*sites)
        set_values(translator, name, id, NULL);
    else if (eb_value(translator, name))
        eb_remark(translator, name, "%s is left out, since $%s is set", name, variable);
}

static void translate_targets(struct translator *translator, struct strings dependencies)
{
    set_gpus(translator, "cuda_compute_capabilities", OPT_CUDA,
             "EASYBUILD_CUDA_COMPUTE_CAPABILITIES");
    set_gpus(translator,
             eb_value(translator, "amdgcn_capabilities") ? "amdgcn_capabilities" : "amd_gfx_list",
             OPT_AMDGPU, "EASYBUILD_AMDGCN_CAPABILITIES");
    set_values(translator, "build_targets", OPT_TARGETS, NULL);
    if (recipe_place(&translator->result->recipe, OPT_TARGETS))
        return;
    bool cuda = strings_have(dependencies, "cuda"),
         rocm = strings_have(dependencies, "rocr-runtime");
    if (cuda || rocm)
        eb_set(translator, "dependencies", OPT_TARGETS,
               text_format("auto%s%s", cuda ? " NVPTX" : "", rocm ? " AMDGPU" : ""));
}

static void translate_cmake(struct translator *translator)
{
    if (eb_value(translator, "install_libcxx_modules"))
        set_variables(translator, "install_libcxx_modules", "LIBCXX_INSTALL_MODULES",
                      eb_switch(translator, "install_libcxx_modules", false));
    if (eb_value(translator, "test_suite_include_benchmarks"))
        set_variables(translator, "test_suite_include_benchmarks",
                      "LLVM_INCLUDE_BENCHMARKS LIBCXX_INCLUDE_BENCHMARKS LIBC_INCLUDE_BENCHMARKS",
                      eb_switch(translator, "test_suite_include_benchmarks", false));
    if (eb_switch(translator, "disable_werror", false)) {
        set_variables(translator, "disable_werror",
                      "BENCHMARK_ENABLE_WERROR COMPILER_RT_ENABLE_WERROR FLANG_ENABLE_WERROR "
                      "LIBCXX_ENABLE_WERROR "
                      "LIBUNWIND_ENABLE_WERROR LLVM_ENABLE_WERROR OPENMP_ENABLE_WERROR",
                      false);
        set_variables(translator, "disable_werror", "LIBC_WNO_ERROR", true);
    }

    const char *text = json_text(translator->file.values, "configopts");
    if (!text ||
        !json_object_is_type(json_get(translator->file.values, "configopts"), json_type_string))
        return;
    eb_value(translator, "configopts");
    struct strings words = strstr(text, "%(") ? (struct strings){0} : shell_split(text);
    if (!words.count && *text_trim(text))
        eb_remark(translator, "configopts",
                  "configopts needs a shell or templates, and is left out: %s", text);
    LIST_EACH (word, words) {
        if (text_starts(*word, "-D") && strchr(*word, '='))
            eb_set(translator, "configopts", OPT_CMAKE, *word + 2);
        else
            eb_remark(translator, "configopts",
                      "'%s' in configopts is no -DNAME=VALUE, and is left out", *word);
    }
}

static void translate_tests(struct translator *translator)
{
    bool none = eb_switch(translator, "skip_all_tests", false),
         no_sanitizers = eb_switch(translator, "skip_sanitizer_tests", true) &&
                         eb_switch(translator, "build_runtimes", false);
    eb_set(translator, "skip_all_tests", OPT_TESTS,
           none            ? "none"
           : no_sanitizers ? "all -compiler-rt"
                           : "all");
    set_values(translator, "test_suite_max_failed", OPT_MAX_FAILED, "0");
    set_values(translator, "test_suite_ignore_patterns", OPT_IGNORE, NULL);
    set_values(translator, "test_suite_timeout_single", OPT_TEST_TIMEOUT, "0");
    set_values(translator, "test_suite_timeout_total", OPT_TEST_TIME_LIMIT, NULL);
    set_switch(translator, "test_suite_ignore_timeouts", OPT_IGNORE_TIMEOUTS, false);
    if (none)
        return;
    if (no_sanitizers)
        eb_remark(translator, "skip_sanitizer_tests",
                  "skip_sanitizer_tests leaves out all of compiler-rt's tests here");
    eb_remark(translator, "skip_all_tests",
              "EasyBuild ignores some failures of its own accord, such as those of GPU tests with "
              "no toolkit; llboot does not, so list what you accept under `known`");
}

static void remark_on_the_rest(struct translator *translator)
{
    struct strings names = json_keys(translator->file.values);
    LIST_EACH (name, names) {
        json_object *value = json_get(translator->file.values, *name);
        if (!strings_have(translator->used, *name) && !text_starts(*name, "local_"))
            eb_remark(translator, *name, "%s = %s has no counterpart%s", *name,
                      value ? json_compact(value) : "None",
                      text_equal(*name, "toolchain") ? ": load that GCC, or name it with host_cc"
                                                     : "");
    }
}

static bool check_is_llvm(struct translator *translator)
{
    json_object *values = translator->file.values;
    const char *key = json_text(values, "easyblock") ? "easyblock" : "name",
               *name = json_text(values, key);
    eb_value(translator, key);
    if (!text_equal(name, "LLVM") && !text_equal(name, "EB_LLVM")) {
        diag_error(translator->diag, eb_place(translator, key),
                   "this is no easyconfig of EasyBuild's LLVM easyblock: its %s is %s", key,
                   name ? name : "missing");
        return diag_remedy(translator->diag, "give one with name = 'LLVM'");
    }
    if (json_text(values, "version"))
        return true;
    diag_error(translator->diag, translator->path, "this easyconfig has no version");
    return diag_remedy(translator->diag, "add one, as in version = '19.1.7'");
}

/* Other easyblocks' files have Python that is not read, so this goes by their lines alone. */
static void find_name(struct translator *translator)
{
    char *cursor = (char *)input_read_all(translator->path, &(struct diag){0});
    translator->file = (struct assignments){json_new(), json_new()};
    json_put_text(translator->file.values, "version", "");
    size_t number = 0;
    for (const char *line; (line = text_next_line(&cursor));) {
        struct strings words = text_split(line, " \t='\"");
        number++;
        if (words.count > 1 &&
            strings_match(STRINGS("@(name|easyblock)*([ ])=*([ ])['\"]*"), line)) {
            json_put_text(translator->file.values, words.items[0], words.items[1]);
            json_put_text(translator->file.places, words.items[0],
                          text_format("%s:%zu", translator->path, number));
        }
    }
}

bool easyconfig_read(struct easyconfig *result, const char *path, struct diag *diag)
{
    struct utsname system;
    uname(&system);
    json_object *constants = json_new();
    json_put_text(constants, "ARCH", system.machine);
    json_put_text(constants, "SYSTEM", "system");

    *result = (struct easyconfig){0};
    struct translator translator = {.path = path, .result = result, .diag = diag};
    struct diag syntax = {0};
    if (!python_read(path, constants, &translator.file, &syntax)) {
        find_name(&translator);
        if (!json_keys(translator.file.places).count || check_is_llvm(&translator))
            diag_append(diag, &syntax);
        return false;
    }
    if (!check_is_llvm(&translator))
        return false;
    set_values(&translator, "version", OPT_LLVM, NULL);
    translate_sources(&translator);
    if (eb_switch(&translator, "minimal", false))
        translate_minimal(&translator);
    else
        translate_toolchain(&translator);
    set_switch(&translator, "build_shared_libs", OPT_SHARED, false);
    set_switch(&translator, "assertions", OPT_ASSERTIONS, false);
    set_switch(&translator, "enable_rtti", OPT_RTTI, true);
    set_switch(&translator, "use_pic", OPT_PIC, true);
    set_values(&translator, "build_type", OPT_BUILD_TYPE, NULL);
    set_values(&translator, "parallel", OPT_JOBS, NULL);
    set_values(&translator, "maxparallel", OPT_MAX_JOBS, NULL);
    set_values(&translator, "max_parallel", OPT_MAX_JOBS, NULL);
    eb_switch(&translator, "debug_tests", true); /* llboot always keeps a failed test's output */
    translate_targets(&translator, translate_dependencies(&translator));
    translate_cmake(&translator);
    translate_tests(&translator);
    remark_on_the_rest(&translator);
    return !diag->failed;
}

const char *easyconfig_as_recipe(const struct easyconfig *easyconfig, const char *path)
{
    struct buffer text = {0};
    buffer_add(&text,
               recipe_comment(text_format("From %s, with EasyBuild's defaults.", path_name(path))));
    LIST_EACH (remark, easyconfig->remarks)
        buffer_add(&text, recipe_comment(text_format("- %s", *remark)));
    buffer_add(&text, "format: " RECIPE_FORMAT "\n");
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (recipe_place(&easyconfig->recipe, id))
            buffer_add(&text, recipe_line(id, recipe_list(&easyconfig->recipe, id)));
    return text.data;
}
