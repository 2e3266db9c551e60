/* What differs between LLVM's versions, by stages/quirks.yaml. */
#ifndef LLBOOT_MODEL_QUIRKS_H
#define LLBOOT_MODEL_QUIRKS_H

#include "base/text.h"

bool llvm_has_quirk(const char *llvm, const char *name);

/* The name of a data file that belongs to one major version, such as "known.txt". */
const char *llvm_data_name(int major, const char *name);

/* The texts of the shipped tables of batches, in the order in which they apply. */
struct strings llvm_batch_tables(const char *llvm);
/* The files that a stage which is thrown away leaves out; NULL if this version has no table. */
const char *llvm_pruned_table(const char *llvm);

#endif
