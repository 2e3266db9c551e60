#include "mini/Common.h"

#define DEBUG_TYPE "branch"

int branch()
{
    return scaled(2);
}
