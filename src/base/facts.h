/* Conditions, as the data files and known-failure lists write them. */
#ifndef LLBOOT_BASE_FACTS_H
#define LLBOOT_BASE_FACTS_H

#include "base/text.h"

struct facts {
    const char *llvm; /* the version; NULL if unknown */
    struct strings words;
};

/* Compares dotted numbers over the parts that both have, so 19.1.7 equals 19. */
int version_compare(const char *a, const char *b);
int version_major(const char *version);

/* Whether `term` has the form llvm=19, llvm<20, llvm>=18.1.6 and so on. */
bool facts_is_version_term(const char *term);
/* A term is such a comparison, a word, or no-WORD. A version that is unknown meets no term. */
bool facts_hold(const struct facts *facts, struct strings terms);

#endif
