#include "suites.h"

#include "os/file.h"
#include "os/path.h"

static const char *root;

const char *scratch_folder(void)
{
    return folder_make_temporary(root, "case-", &(struct diag){0});
}

const char *put_file(const char *folder, const char *name, const char *text)
{
    const char *path = path_join(folder, name);
    assert_true(file_write(path, text, &(struct diag){0}));
    return path;
}

int main(void)
{
    struct diag diag = {0};
    root = folder_make_temporary(path_temporary_folder(), "llboot-unit-", &diag);
    if (!root)
        return 1;
    int failures = test_admit() + test_compile() + test_drivers() + test_explain() +
                   test_fan_out() + test_gpus() + test_journal() + test_machine() + test_pch() +
                   test_progress() + test_runner() + test_data() + test_site();
    return tree_remove(root, &diag) && failures == 0 ? 0 : 1;
}
