#ifndef MINI_COMMON_H
#define MINI_COMMON_H

#include "mini/Base.h"

#ifndef MINI_SCALE
#define MINI_SCALE 1
#endif

template <typename T> static T scaled(T value)
{
    return base + value * MINI_SCALE;
}

#endif
