#include <math.h>
#include <stdio.h>

int main(void)
{
    volatile double square = 144;
    printf("root %.0f\n", sqrt(square));
    return 0;
}
