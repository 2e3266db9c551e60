/* Compiling on another node, through distcc. The file is preprocessed here. Its last line is an
 * order: which compiler, by content, with which flags, and the key that only this user can read. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_DISTCC_H
#define LLBOOT_LAUNCHER_TECHNIQUES_DISTCC_H

/* The one command that a worker's distccd runs; it is llboot under another name. */
#define REMOTE_NAME "llboot-remote"
#define ORDER_MARK "\n// llboot order: "
/* The last line of the output: how the compiler ended, or why it was not started. */
#define RECEIPT_MARK "llboot receipt: "

#endif
