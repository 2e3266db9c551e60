/* The cores and memory that this process may really use. */
#ifndef LLBOOT_OS_RESOURCES_H
#define LLBOOT_OS_RESOURCES_H

struct resources {
    long cores;
    long long memory; /* bytes */
};

/* The least of the machine's available memory, the CPU affinity and every enclosing cgroup,
 * v1 or v2. `root` is the folder that holds proc/ and sys/: "" on a real machine. */
struct resources resources_probe(const char *root);

/* This node's, and inside a Slurm job no more than it was given. */
struct resources resources_allocated(void);

const char *resources_node_name(void);

#endif
