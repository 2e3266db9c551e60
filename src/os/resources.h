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

/* From one of Slurm's variables; 0 if it is not set. */
long resources_slurm_number(const char *variable);
/* The nodes of that job; 0 outside one. */
long resources_slurm_nodes(void);

const char *resources_node_name(void);

#endif
