// One OpenMP feature to a branch, for verify's table. -DWITH_name compiles one in, and
// `./program name` runs it.
#include <cstdio>
#include <string>
#include <vector>

#ifdef WITH_maths
#include <cmath>
#endif

#ifdef WITH_shared
#pragma omp requires unified_shared_memory
#endif

#ifdef WITH_declare
#pragma omp declare target
int offset = 1;
template <class Number> Number shifted(Number value)
{
    return value + offset;
}
#pragma omp end declare target
#endif

struct Scaler {
    int factor, *values;
    void scale(int index) const
    {
        values[index] *= factor;
    }
};

static bool is_right(const std::string &feature)
{
    const int count = 100;
    std::vector<int> vector(count, 6);
    int *values = vector.data();
#ifdef WITH_loop
    if (feature == "loop") {
#pragma omp target teams distribute parallel for map(from : values [0:count])
        for (int i = 0; i < count; i++)
            values[i] = [i] { return i * i; }();
        return vector[1] == 1 && vector.back() == 9801;
    }
#endif
#ifdef WITH_reduction
    if (feature == "reduction") {
        double sum = 0;
#pragma omp target teams distribute parallel for map(to : values [0:count]) reduction(+ : sum)
        for (int i = 0; i < count; i++)
            sum += values[i];
        return sum == 600;
    }
#endif
#ifdef WITH_struct
    if (feature == "struct") {
        Scaler scaler = {7, values};
#pragma omp target map(tofrom : scaler, scaler.values [0:count])
        scaler.scale(7);
        return vector[7] == 42;
    }
#endif
#ifdef WITH_declare
    if (feature == "declare") {
        offset = 36;
#pragma omp target update to(offset)
#pragma omp target map(tofrom : values [0:1])
        values[0] = shifted(values[0]);
        return vector[0] == 42;
    }
#endif
#ifdef WITH_nowait
    if (feature == "nowait") {
#pragma omp target map(tofrom : values [0:1]) nowait depend(inout : values[0])
        values[0] += 15;
#pragma omp target map(tofrom : values [0:1]) nowait depend(inout : values[0])
        values[0] *= 2;
#pragma omp taskwait
        return vector[0] == 42;
    }
#endif
#ifdef WITH_atomic
    if (feature == "atomic") {
#pragma omp target parallel for map(tofrom : values [0:1])
        for (int i = 0; i < count; i++) {
#pragma omp atomic
            values[0] += 2;
        }
        return vector[0] == 206;
    }
#endif
#ifdef WITH_maths
    if (feature == "maths") {
        double value = 0.5;
#pragma omp target map(tofrom : value)
        value = std::hypot(std::sin(value), std::cos(value)) + std::log(std::exp(value));
        return std::abs(value - 1.5) < 1e-9;
    }
#endif
#ifdef WITH_print
    if (feature == "print") {
#pragma omp target
        std::printf("printed %d\n", 42);
        return true;
    }
#endif
#ifdef WITH_shared
    if (feature == "shared") {
#pragma omp target
        values[0] *= 7;
        return vector[0] == 42;
    }
#endif
    return !values || feature.empty();
}

int main(int argc, char **argv)
{
    return argc == 2 && is_right(argv[1]) ? 0 : 1;
}
