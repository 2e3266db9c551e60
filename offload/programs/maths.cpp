// The C++ library's maths in a target region, which on a GPU comes from the vendor's toolkit.
#include <cmath>
#include <cstdio>
#include <omp.h>

int main()
{
    const int count = 1000;
    double sum = 0;
    int on_host = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, on_host)
    for (int i = 0; i < count; i++) {
        const double angle = i; // for an int, libstdc++ calls a builtin that GPUs lack
        sum += std::hypot(std::sin(angle), std::cos(angle));
        on_host += omp_is_initial_device();
    }
    std::printf("on %s, sum %.3f\n", on_host ? "the host" : "a device", sum);
}
