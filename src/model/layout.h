/* Where things are, in a work directory and in a prefix. */
#ifndef LLBOOT_MODEL_LAYOUT_H
#define LLBOOT_MODEL_LAYOUT_H

/* It marks the folder as llboot's, carries the lock, and names the holder. */
#define LOCK_FILE "llboot.lock"
#define PLAN_FILE "plan.json"
#define SUBMITTED_FILE "submitted.json" /* the plan that Slurm's jobs run */
#define JOURNAL_FILE "journal.jsonl"
#define PROGRESS_FILE "progress.json"
#define BUSY_FILE "busy.log"
#define MEMORY_FILE "logs/memory.txt"
/* People's edits that a build had to undo. Nothing removes them. */
#define EDITS_FOLDER "edits"

/* A copy of llboot, and its other names. The paths are fixed, so a new llboot causes no rebuild. */
#define SELF_PATH "bin/llboot"
#define LAUNCHER_NAME "llboot-cc"
#define CACHE_MISS_NAME "llboot-miss"
#define HOOK_PATH "bin/hook.cmake"
#define KEY_PATH "bin/key.json"
#define LAUNCHER_FILE "launcher.json"

/* What is built: the folder or the archive, with the patches on top. Only `patch` writes to it. */
#define TREE_FOLDER "source/tree"
#define TREE_INDEX "source/tree.index"
/* Its digest, the date of its source, and the archive that it is from. */
#define TREE_FILE "source/tree.json"
/* The paths that are being written, for as long as that lasts. */
#define PENDING_INDEX "source/pending.index"
#define CHECKOUT_FOLDER "source/checkout" /* of the commit that `ref` names */
#define BASE_INDEX "source/base.index"    /* the source that the tree was last made from */
#define FOLDER_INDEX "source/folder.index"
#define CHECKOUT_INDEX "source/checkout.index"
#define ARCHIVE_INDEX "source/archive.index"
#define ARCHIVE_FILE "source/archive.json" /* the name and checksum of that archive */
#define GIVEN_INDEX "source/given.index"   /* of an archive that --source names */
/* By digest: the archive's files that patches have changed in the tree. */
#define ORIGINALS_FOLDER "source/originals"
/* These three are there only while a step needs them. */
#define UNPACKING_FOLDER "source/unpacking"
#define UNPACKED_FOLDER "source/unpacked"
#define PATCHING_FOLDER "source/patching"

/* Matches the name of every stage's folder, for path_glob(). */
#define STAGE_FOLDERS "{stage[1-3],instrumented}"
#define PROBE_FOLDER "probe"    /* only while that step runs */
#define PCH_FOLDER "llboot-pch" /* in a stage */
/* In a stage that has left files out. It is empty until a program has needed one of them. */
#define MISSED_PATH "bin/llboot-missed.txt"
#define PRUNED_FILE "llboot-pruned.txt" /* the table of those files */
#define WHOLE_PREFIX "llboot-whole-"    /* what a pruned program then starts in its own place */
#define RECORD_SUFFIX ".llboot"         /* beside each object */
/* Where compilers leave the files that reproduce a crash; a Slurm job's TMPDIR would not last. */
#define CRASH_FOLDER "crashes"
#define PROFILE_PATH "profile/clang.profdata"
#define BOLT_RESULT_PATH "bolt/clang.optimized" /* what the last stage's clang must equal */

#define HISTORY_FOLDER "history"
#define TRY_FOLDER "try"             /* the work directory of `try` and `bisect` */
#define TEST_TIMES_FILE "times.json" /* in tests/COMPONENT: the seconds of each test */
#define COMPARE_FILE "compare.json"
#define RESULTS_FILE "results.json"
/* What results.json held before it was last replaced by results that did not pass. */
#define BASELINE_FILE "baseline.json"
#define VERDICT_FILE "verdict.json"
#define VERIFY_FILE "verify.json"
/* A copy of the manifest, for as long as the prefix holds what this work directory built. */
#define RECEIPT_FILE "installed.json"
#define PREFIX_INDEX "prefix.index" /* it spares reading the installed files again */

/* In a prefix. */
#define MANIFEST_PATH "share/llboot/manifest.json"
/* With it, and the patches beside it, `llboot build` repeats the build. */
#define RECIPE_PATH "share/llboot/recipe.yaml"
#define SYMBOLS_PATH "share/llboot/symbols.tar.zst"
/* What works on which device. They are no part of the manifest, since other nodes add to them. */
#define TABLE_PATH "share/llboot/offload.json"
#define TABLE_TEXT_PATH "share/llboot/offload.txt"
/* llboot-relocate makes or changes this link after the manifest was written. */
#define PTXAS_LINK "bin/ptxas"
#define SITE_FOLDER "share/llboot/site"

#endif
