/* The shipped table of the memory that compiles take. */
#ifndef LLBOOT_COMPILE_PEAKS_H
#define LLBOOT_COMPILE_PEAKS_H

/* For one file, named from the root of LLVM's source. */
long long shipped_peak(const char *name);

/* For the heaviest file of a component. */
long long shipped_largest_peak(const char *component);

#endif
