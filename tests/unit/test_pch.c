#include "suites.h"

#include "os/path.h"
#include "steps/stage/header_sets.h"

static const char *names_of(struct headers headers)
{
    struct strings names = {0};
    LIST_EACH (header, headers)
        strings_add(&names, path_name((*header)->path));
    return strings_join(names, " ");
}

static void only_what_comes_first_anyway_can_be_precompiled(void **state)
{
    static const char *const rows[][2] = {
        {"// #define NO\n/* #define\nNO */\n#include \"a.h\"\n  #  include <vector>\nint x;\n",
         "a.h b.h <vector>"},
        {"#define EARLY\n#include \"a.h\"\n", ""},
        {"#include \"b.h\"\n#define BETWEEN\n#include \"a.h\"\n", "b.h"},
        {"#if X\n#include \"a.h\"\n#endif\n", ""},
        {"#include \"unguarded.h\"\n#include \"a.h\"\n", ""},
        {"#include \"half.h\"\n", ""},
        {"#include \"late.h\"\n", "late.h"},
        {"namespace n {\n#include \"a.h\"\n}\n", ""},
    };
    (void)state;
    const char *folder = scratch_folder();
    put_file(folder, "a.h", "#ifndef A\n#define A\n#include \"b.h\"\n#endif // A\n");
    put_file(folder, "b.h", "#pragma once\nconst char *s = \"/*\";\n");
    put_file(folder, "late.h", "#ifndef L\n#define L\n#define MODE 1\n#include \"b.h\"\n#endif\n");
    put_file(folder, "half.h", "#ifndef H\n#define H\n#endif\nint again;\n");
    put_file(folder, "unguarded.h", "#define MODE 2\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct header_cache *cache = NEW(struct header_cache);
        struct header *file = header_at(cache, put_file(folder, "file.cpp", rows[i][0]));
        struct headers leading =
            headers_leading(search_for(cache, (struct strings){0}), (struct headers){&file, 1, 1});
        assert_string_equal(names_of(leading), rows[i][1]);
    }
}

static void a_set_is_chosen_only_where_it_pays(void **state)
{
    (void)state;
    struct header common = {.path = "common.h", .id = 0}, heavy = {.path = "heavy.h", .id = 1},
                  rare = {.path = "rare.h", .id = 2};
    const long long costs[] = {10, 100, 1000};
    struct consumer consumers[16] = {0};
    for (size_t i = 0; i < COUNT_OF(consumers); i++) {
        consumers[i].folder = "lib";
        *LIST_ADD(consumers[i].leading) = &common;
        if (i < 8)
            *LIST_ADD(consumers[i].leading) = i < 6 ? &heavy : &rare;
    }
    struct header_sets sets = choose_sets(consumers, COUNT_OF(consumers), costs, COUNT_OF(costs));
    assert_int_equal(sets.count, 2);
    assert_string_equal(names_of(sets.items[0].headers), "common.h heavy.h");
    assert_string_equal(names_of(sets.items[1].headers), "common.h");
}

int test_pch(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_comes_first_anyway_can_be_precompiled),
        cmocka_unit_test(a_set_is_chosen_only_where_it_pays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
