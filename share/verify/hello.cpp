// The C++ library, a thread, and an exception that crosses from one to the other.
#include <future>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

int main()
{
    auto result = std::async(std::launch::async, [] {
        std::vector<int> numbers(100);
        std::iota(numbers.begin(), numbers.end(), 1);
        throw std::runtime_error(
            std::to_string(std::accumulate(numbers.begin(), numbers.end(), 0)));
    });
    try {
        result.get();
    } catch (const std::runtime_error &error) {
        std::cout << "caught " << error.what() << '\n';
    }
}
