#include <omp.h>
#include <stdio.h>

int main(void)
{
    int threads = 0;
    long sum = 0;
#pragma omp parallel num_threads(4) reduction(+ : threads, sum)
    {
        threads += omp_get_num_threads() > 1;
#pragma omp for
        for (int i = 0; i < 1000; i++)
            sum += i;
    }
    printf("%d threads, sum %ld\n", threads, sum);
    return 0;
}
