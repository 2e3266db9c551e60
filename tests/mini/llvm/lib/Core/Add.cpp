#include "mini/Common.h"

#define DEBUG_TYPE "add"

int add()
{
    return scaled(1);
}
