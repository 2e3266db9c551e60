#include "suites.h"

#include "engine/journal.h"
#include "os/file.h"

#include <string.h>

static void finish(struct journal *journal, const char *step)
{
    struct diag diag = {0};
    assert_true(journal_add(journal, (struct journal_entry){step, STARTED}, &diag));
    assert_true(journal_add(journal, (struct journal_entry){step, DONE}, &diag));
}

static bool is_done(const struct journal *journal, const char *step)
{
    return journal_history(journal, step).last.state == DONE;
}

static void a_journal_survives_a_cut_at_any_byte(void **state)
{
    (void)state;
    const char *work = scratch_folder();
    struct diag diag = {0};
    struct journal journal;
    assert_true(journal_read(&journal, work, &diag));
    finish(&journal, "one");
    size_t first_end = (size_t)file_size(journal.path), length;
    finish(&journal, "two");
    const char *whole = file_read(journal.path, &length);

    for (size_t cut = 0; cut <= length; cut++) {
        put_file(work, "journal.jsonl", text_slice(whole, cut));
        assert_true(journal_read(&journal, work, &diag));
        assert_int_equal(is_done(&journal, "one"), cut >= first_end);
        assert_int_equal(is_done(&journal, "two"), cut == length);
        finish(&journal, "three");
        assert_true(journal_read(&journal, work, &diag));
        assert_true(is_done(&journal, "three"));
    }
}

static void a_newer_format_is_refused(void **state)
{
    (void)state;
    const char *work = scratch_folder();
    put_file(work, "journal.jsonl", "{\"format\": 2, \"step\": \"a\", \"state\": \"done\"}\n");
    struct diag diag = {0};
    assert_false(journal_read(&(struct journal){0}, work, &diag));
    assert_non_null(strstr(diag.messages.items[0].what, "newer llboot"));
}

int test_journal(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_journal_survives_a_cut_at_any_byte),
        cmocka_unit_test(a_newer_format_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
