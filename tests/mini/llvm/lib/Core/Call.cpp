#include "mini/Common.h"

#define DEBUG_TYPE "call"

int call()
{
    return scaled(3);
}
