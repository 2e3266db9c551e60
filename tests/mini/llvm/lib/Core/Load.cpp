#include "mini/Common.h"

#define DEBUG_TYPE "load"

int load()
{
    return scaled(4);
}
