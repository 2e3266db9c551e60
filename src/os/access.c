#include "os/access.h"

#include "os/file.h"
#include "os/path.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool give_group(const char *path, gid_t group, struct diag *diag)
{
    struct stat status;
    if ((lstat(path, &status) == 0 && status.st_gid == group) || lchown(path, -1, group) == 0)
        return true;
    diag_errno(diag, text_format("give the group %u to", group), path);
    return diag_remedy(diag, "build as a member of that group, or change the prefix's group");
}

static bool copy_with_group(const char *from, const char *to, gid_t group, struct diag *diag)
{
    static const char *const lists[] = {"system.posix_acl_access", "system.posix_acl_default",
                                        "system.nfs4_acl"};
    struct stat status;
    if (stat(from, &status) != 0)
        return diag_errno(diag, "read", from);
    if (!give_group(to, group, diag))
        return false;
    if (chmod(to, (status.st_mode & 07777) | S_IRWXU) != 0)
        return diag_errno(diag, "set the mode of", to);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        static char value[1 << 16];
        ssize_t length = getxattr(from, lists[i], value, sizeof value);
        if (length > 0 && setxattr(to, lists[i], value, (size_t)length, 0) != 0)
            return diag_errno(diag, "set the access list of", to);
    }
    return true;
}

static bool copy_below(const char *from, const char *to, gid_t group, struct diag *diag)
{
    bool ok =
        path_is_folder(from) ? copy_with_group(from, to, group, diag) : give_group(to, group, diag);
    struct strings names = folder_names(to);
    LIST_EACH (name, names) {
        const char *path = path_join(to, *name);
        ok = ok && (path_is_folder(path) && !file_link_target(path)
                        ? copy_below(path_join(from, *name), path, group, diag)
                        : give_group(path, group, diag));
    }
    return ok;
}

bool access_copy(const char *from, const char *to, struct diag *diag)
{
    struct stat status;
    return stat(from, &status) == 0 ? copy_below(from, to, status.st_gid, diag)
                                    : diag_errno(diag, "read", from);
}
