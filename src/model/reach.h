/* What kind of file a path of the source is, by stages/reach.yaml. */
#ifndef LLBOOT_MODEL_REACH_H
#define LLBOOT_MODEL_REACH_H

#include "base/node.h"

const struct node *reach_data(const char *part);
/* `kind` is compiled, prose, settings or tests. */
bool path_is_of_kind(const char *path, const char *kind);
/* Whether CMake's answers stay the same when this file's content changes. */
bool cmake_ignores(const char *path);

#endif
