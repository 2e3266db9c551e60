/* The shipped tables of the memory that compiles take. */
#ifndef LLBOOT_MODEL_PEAKS_H
#define LLBOOT_MODEL_PEAKS_H

/* For one file, named from the root of LLVM's source, however it is compiled. */
long long shipped_peak(const char *name);

/* The same for a file that clang compiles alone, with precompiled headers and no debug information.
 * It is lower where this version of LLVM has been measured so; `version` may be NULL. */
long long shipped_lean_peak(const char *version, const char *name);

/* For the heaviest file of a component. */
long long shipped_largest_peak(const char *component);

#endif
