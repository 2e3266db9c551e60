/* CMake's unity files, each of which includes a batch of source files. */
#ifndef LLBOOT_LAUNCHER_UNITY_H
#define LLBOOT_LAUNCHER_UNITY_H

#include "base/text.h"

bool is_unity_file(const char *source);
struct strings unity_members(const char *unity_file);

/* Joins the objects of a batch's parts. */
struct strings unity_join_command(const char *compiler, struct strings parts, const char *object);

#endif
