/* One OpenMP feature to a function, for verify's table. -DWITH_name compiles one in, and
 * `./program name` runs it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 100 };

#ifdef WITH_loop
static int loop(void)
{
    int squares[COUNT] = {0};
#pragma omp target teams distribute parallel for map(from : squares)
    for (int i = 0; i < COUNT; i++)
        squares[i] = i * i;
    return squares[1] == 1 && squares[COUNT - 1] == 9801;
}
#endif

#ifdef WITH_reduction
static int reduction(void)
{
    long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
        sum += i;
    return sum == 4950;
}
#endif

#ifdef WITH_struct
static int mapped_struct(void)
{
    int values[COUNT] = {[7] = 6};
    struct {
        int factor, *values;
    } data = {7, values};
#pragma omp target map(tofrom : data, data.values [0:COUNT])
    data.values[7] *= data.factor;
    return values[7] == 42;
}
#endif

#ifdef WITH_declare
#pragma omp declare target
int offset = 1;
static int shifted(int value)
{
    return value + offset;
}
#pragma omp end declare target

static int declare(void)
{
    int result = 0;
    offset = 2;
#pragma omp target update to(offset)
#pragma omp target map(from : result)
    result = shifted(40);
    return result == 42;
}
#endif

#ifdef WITH_nowait
static int nowait(void)
{
    int value = 1;
#pragma omp target map(tofrom : value) nowait depend(inout : value)
    value += 20;
#pragma omp target map(tofrom : value) nowait depend(inout : value)
    value *= 2;
#pragma omp taskwait
    return value == 42;
}
#endif

#ifdef WITH_atomic
static int atomic(void)
{
    int count = 0;
#pragma omp target parallel for map(tofrom : count)
    for (int i = 0; i < COUNT; i++) {
#pragma omp atomic
        count += 2;
    }
    return count == 2 * COUNT;
}
#endif

#ifdef WITH_maths
#include <math.h>

static int maths(void)
{
    double value = 0.5;
#pragma omp target map(tofrom : value)
    value = sqrt(pow(sin(value), 2) + pow(cos(value), 2)) + log(exp(value));
    return fabs(value - 1.5) < 1e-9;
}
#endif

#ifdef WITH_print
static int print(void)
{
#pragma omp target
    printf("printed %d\n", 42);
    return 1;
}
#endif

#ifdef WITH_shared
#pragma omp requires unified_shared_memory

static int shared(void)
{
    int *value = calloc(1, sizeof *value);
#pragma omp target
    *value = 42;
    int right = *value == 42;
    free(value);
    return right;
}
#endif

static const struct {
    const char *name;
    int (*is_right)(void);
} features[] = {
#ifdef WITH_loop
    {"loop", loop},
#endif
#ifdef WITH_reduction
    {"reduction", reduction},
#endif
#ifdef WITH_struct
    {"struct", mapped_struct},
#endif
#ifdef WITH_declare
    {"declare", declare},
#endif
#ifdef WITH_nowait
    {"nowait", nowait},
#endif
#ifdef WITH_atomic
    {"atomic", atomic},
#endif
#ifdef WITH_maths
    {"maths", maths},
#endif
#ifdef WITH_print
    {"print", print},
#endif
#ifdef WITH_shared
    {"shared", shared},
#endif
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && features[i].name; i++)
        if (strcmp(features[i].name, argv[1]) == 0)
            return !features[i].is_right();
    return 2;
}
