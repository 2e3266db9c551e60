#include "mini/Common.h"

#define DEBUG_TYPE "store"

int store()
{
    return scaled(5);
}
