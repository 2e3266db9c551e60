#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char *block = malloc(8);
    if (!__asan_address_is_poisoned(block + 7) && __asan_address_is_poisoned(block + 8))
        puts("the byte past the end is poisoned");
    free(block);
    return 0;
}
