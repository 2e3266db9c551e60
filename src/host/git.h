/* Git repositories of LLVM. Nothing here changes a user's checkout, index or branches. */
#ifndef LLBOOT_HOST_GIT_H
#define LLBOOT_HOST_GIT_H

#include "base/diag.h"

/* What git prints, trimmed; NULL if it fails. */
char *git_ask(const char *repository, struct strings arguments);

/* Whether the folder is the top of a checkout, or a bare repository. */
bool git_is_repository(const char *folder);
/* The whole hash; NULL if there is no such commit. */
const char *git_commit(const char *repository, const char *revision);
/* The paths that differ between two commits. With `to` NULL, that is the checkout as it is, with
 * its new files. False if git fails. */
bool git_changes(const char *repository, const char *from, const char *to, struct strings *paths);
bool git_is_clean(const char *checkout, const char *commit);
/* NULL if that commit is not LLVM's source. */
const char *git_llvm_version(const char *repository, const char *commit);

/* llboot's own copy of what it has fetched from a URL, and the name of a revision in there. */
const char *git_mirror(const char *cache, const char *url);
const char *git_mirrored(const char *revision);
bool git_fetch(const char *mirror, const char *url, const char *revision, struct diag *diag);

/* Makes `folder` hold exactly that commit. Files that are the same are not written again. */
bool git_check_out(const char *repository, const char *commit, const char *folder,
                   struct diag *diag);

#endif
