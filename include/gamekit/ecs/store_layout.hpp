#pragma once

#include <cstdint>

namespace gamekit {

/// Where a DenseStore keeps its values. They never move in any layout.
enum class StoreLayout : std::uint8_t {
    Automatic, ///< Paged for a type of up to 128 bytes, Pooled above that.
    Paged,     ///< In pages addressed by entity index: the fastest to iterate.
    Pooled,    ///< In a pool behind a slot table: the smallest for a large or rare component.
};

} // namespace gamekit
