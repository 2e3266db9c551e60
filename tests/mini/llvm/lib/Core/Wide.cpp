// A batch or a precompiled header would lose this macro, and the answer would change.
#define MINI_SCALE 1000
#include "mini/Common.h"

int wide()
{
    return scaled(1);
}
