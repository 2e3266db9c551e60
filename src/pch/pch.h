/* Precompiled headers, as the launcher uses them. A file gets one only if it includes every
 * header in it anyway, before any macro of its own, and no #if can tell the difference. */
#ifndef LLBOOT_PCH_PCH_H
#define LLBOOT_PCH_PCH_H

#include "compile/unit.h"

/* Inside a stage's folder. */
#define PCH_FOLDER "llboot-pch"

/* A precompiled header is three files: STEM.h, STEM.pch and STEM.d. */

bool pch_applies(const struct invocation *invocation);
/* Equal for compiles that can share one: the flags, apart from the include folders. */
const char *pch_family(const struct invocation *invocation);
const char *pch_sets_path(const char *stage, const char *family);

/* The stem of the best one for these files, of which only STEM.h is made; NULL if there is none. */
const char *pch_choose(const struct job *job, struct strings members);
/* The compiler has rejected it, so it is not chosen again. */
bool pch_is_hopeless(const char *stem);
/* After a failed compile: drops it if the compiler found it out of date. */
void pch_note_failure(const char *stem, const char *output);

/* Makes STEM.pch from `header`, unless it is there or another process is making it. */
bool pch_make(struct job *job, const char *header, const char *stem, long long expected_memory);
struct strings pch_use_flags(const char *precompiled);

#endif
