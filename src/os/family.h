/* All descendants of this process, whatever process group they are in. */
#ifndef LLBOOT_OS_FAMILY_H
#define LLBOOT_OS_FAMILY_H

/* Descendants whose parent dies stay in the family. */
void family_adopt_orphans(void);

/* Their resident memory together, in bytes. */
long long family_memory(void);

/* Kills and reaps those that are left. */
void family_end(void);

#endif
