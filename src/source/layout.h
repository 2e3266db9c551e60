/* The files of WORK/source. */
#ifndef LLBOOT_SOURCE_LAYOUT_H
#define LLBOOT_SOURCE_LAYOUT_H

/* What is built: the folder or the archive, with the patches on top. Only `patch` writes to it. */
#define TREE_FOLDER "source/tree"
#define TREE_INDEX "source/tree.index"
/* Its digest, the date of its source, and the archive that it is from. */
#define TREE_FILE "source/tree.json"
/* The paths that are being written, for as long as that lasts. */
#define PENDING_INDEX "source/pending.index"

#define BASE_INDEX "source/base.index" /* the source that the tree was last made from */
#define FOLDER_INDEX "source/folder.index"
#define ARCHIVE_INDEX "source/archive.index"
/* The name and checksum of the archive that ARCHIVE_INDEX lists. */
#define ARCHIVE_FILE "source/archive.json"
#define GIVEN_INDEX "source/given.index" /* of an archive that --source names */
/* By digest: the archive's files that patches have changed in the tree. */
#define ORIGINALS_FOLDER "source/originals"

/* These three are there only while a step needs them. */
#define UNPACKING_FOLDER "source/unpacking"
#define UNPACKED_FOLDER "source/unpacked"
#define PATCHING_FOLDER "source/patching"

#endif
