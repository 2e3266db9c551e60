/* A misspelled word in a data file's condition would be false in silence. */
#include "suites.h"

#include "base/data.h"
#include "plan/stage.h"
#include "steps/install/drivers.h"

static void expect_known(const char *place, struct strings terms, struct strings words)
{
    const char *unknown = facts_unknown_term(terms, words);
    if (unknown)
        fail_msg("%s: '%s' is not a word that can hold there", place, unknown);
}

/* Conditions are the values of some keys, and the keys of some maps. Returns their number. */
static size_t check_node(const struct node *node, struct strings words)
{
    struct strings valued = STRINGS("when", "exists", "experimental"),
                   keyed = STRINGS("missing", "without_toolkit", "triple", "least", "rocm_abi",
                                   "newest_cuda");
    size_t count = 0;
    LIST_EACH (child, node->children) {
        if (child->key && (strings_have(valued, child->key) || text_ends(child->key, "_if"))) {
            expect_known(child->place, node_words(node, child->key), words);
            count++;
        } else if (node->key && child->key && strings_have(keyed, node->key)) {
            expect_known(child->place, text_split(child->key, " "), words);
            count++;
        }
        count += check_node(child, words);
    }
    return count;
}

static struct strings vocabulary_of(const char *file)
{
    if (text_ends(file, "/cmake.yaml") || text_ends(file, "/shortcuts.yaml"))
        return stage_vocabulary();
    if (text_ends(file, "/conflicts.yaml"))
        return conflicts_vocabulary();
    if (text_ends(file, "/quirks.yaml"))
        return (struct strings){0};
    struct strings words = config_vocabulary();
    if (text_ends(file, "/features.yaml"))
        return STRINGS("c", "cxx", "fortran", "host", "cuda", "amdgpu", "O0", "O2", "runtime");
    if (text_ends(file, "/drivers.yaml"))
        strings_add(&words, DRIVERS_OWN_WORD);
    if (!text_starts(file, "stages/"))
        strings_add_all(&words, STRINGS("cuda", "amdgpu"));
    if (!text_ends(file, "/checks.yaml"))
        return words;
    strings_add_all(
        &words, STRINGS("pinned-gcc", "sysroot", "distribution", "LLVM_INSTALL_TOOLCHAIN_ONLY"));
    LIST_EACH (rule, data_yaml("stages/cmake.yaml")->children)
        strings_add_all(&words, node_keys(node_get(rule, "set")));
    return words;
}

static void every_condition_has_known_words(void **state)
{
    (void)state;
    size_t count = 0;
    for (const struct data_file *file = data_files; file->name; file++)
        if (text_ends(file->name, ".yaml"))
            count += check_node(data_yaml(file->name), vocabulary_of(file->name));
    assert_true(count > 100);
    assert_string_equal(
        facts_unknown_term(STRINGS("no-final", "llvm>=19", "frist"), stage_vocabulary()), "frist");
}

int test_data(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_condition_has_known_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
