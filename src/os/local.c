#include "os/local.h"

#include "base/digest.h"
#include "os/file.h"
#include "os/path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *folder_for(const char *work)
{
    const char *real = path_real(work);
    return text_format("/dev/shm/llboot-%d-%s", geteuid(), digest_short(real ? real : work));
}

static bool is_mine(const char *folder)
{
    struct stat status;
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

const char *local_path(const char *work, const char *name)
{
    const char *folder = folder_for(work);
    mkdir(folder, 0700);
    return is_mine(folder) ? path_join(folder, name) : NULL;
}

int local_open(const char *work, const char *name, int flags)
{
    const char *path = local_path(work, name);
    return path ? open(path, O_RDWR | O_CREAT | flags, 0600) : -1;
}

void local_forget(const char *work)
{
    const char *folder = folder_for(work);
    if (!is_mine(folder))
        return;
    struct strings names = folder_names(folder);
    LIST_EACH (name, names)
        if (!text_equal(*name, "lock"))
            tree_remove(path_join(folder, *name), &(struct diag){0});
    rmdir(folder);
}
