/* A tool inside the program: the OpenMP runtime starts it only if it has OMPT. */
#include <omp.h>
#include <stdio.h>

void *ompt_start_tool(unsigned int version, const char *runtime);

void *ompt_start_tool(unsigned int version, const char *runtime)
{
    printf("a tool was started by %s, for OpenMP %u\n", runtime, version);
    return NULL;
}

int main(void)
{
    return omp_get_max_threads() < 1;
}
