// Prints the header's version, which must be the one that CMake gives the package.

#include <gamekit/version.hpp>

#include <iostream>

using gamekit::GamekitVersion;
using gamekit::kGamekitVersion;

static_assert(kGamekitVersion > GamekitVersion{1, 0, 99});
static_assert(GamekitVersion{1, 10, 0} < GamekitVersion{2, 0, 0});
static_assert(GamekitVersion{1, 1} == GamekitVersion{1, 1, 0});

int main() {
    std::cout << kGamekitVersion.major << '.' << kGamekitVersion.minor << '.' << kGamekitVersion.patch << '\n';
}
