/* Files of a build that belong to one node, in its shared memory. Locks work there, whatever file
 * system the work directory is on. */
#ifndef LLBOOT_OS_LOCAL_H
#define LLBOOT_OS_LOCAL_H

/* A path in this user's private folder for that build; NULL if the node has no such place. */
const char *local_path(const char *work, const char *name);
/* Opens it for reading and writing; -1 on failure. */
int local_open(const char *work, const char *name, int flags);

/* Removes them, once no process of the build runs. A file named "lock" stays. */
void local_forget(const char *work);

#endif
