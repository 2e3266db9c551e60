/* A nest of loops that Polly can take on. */
#include <stdio.h>

enum { SIZE = 128 };
static double left[SIZE][SIZE], right[SIZE][SIZE], product[SIZE][SIZE];

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            left[i][j] = right[i][j] = 2;
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            for (int k = 0; k < SIZE; k++)
                product[i][j] += left[i][k] * right[k][j];
    printf("product %.0f\n", product[SIZE - 1][SIZE - 1]);
    return 0;
}
