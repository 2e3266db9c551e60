#include "mini/Common.h"

int add(), branch(), call(), load(), store(), wide(), alpha(), beta(), gamma_ray();

extern "C" int answer()
{
    return add() + branch() + call() + load() + store() + wide() + alpha() + beta() + gamma_ray();
}
