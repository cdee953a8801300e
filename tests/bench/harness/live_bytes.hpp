#pragma once

#include <cstddef>

namespace bench {

/// The bytes requested from operator new and not yet freed. For single-threaded programs that link live_bytes.cpp.
std::size_t liveBytes();

} // namespace bench
