#pragma once

#include <cstddef>
#include <thread>

namespace gamekit::detail {

/// A guess at how many tasks can run at once. It may decide how work is shared, and never a result.
inline std::size_t coreCount() noexcept {
    static const std::size_t count = std::thread::hardware_concurrency(); // which may read a file each time
    return count > 2 ? count : 2;
}

} // namespace gamekit::detail
