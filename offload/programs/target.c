/* A reduction over a mapped struct. It says where it ran, so a fallback to the host shows. */
#include <omp.h>
#include <stdio.h>

enum { COUNT = 1000 };

struct data {
    int factor;
    int values[COUNT];
};

int main(void)
{
    struct data data = {.factor = 2};
    for (int i = 0; i < COUNT; i++)
        data.values[i] = i;

    int on_host = 1;
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();

    long sum = 0;
#pragma omp target teams distribute parallel for map(to : data) reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
        sum += (long)data.factor * data.values[i];

    printf("on %s, sum %ld\n", on_host ? "the host" : "a device", sum);
    return 0;
}
