#pragma once

#include <cstddef>

namespace gamekit {

/// How a World is set up.
struct WorldOptions {
    /// The most members it may hold at once. By default it grows as needed.
    std::size_t capacity = ~std::size_t{0};
};

} // namespace gamekit
