#pragma once

#include <cstddef>
#include <cstdint>

namespace gamekit {

/// The version of the save and definition formats that this release writes. It reads all up to this one.
inline constexpr std::uint32_t FILE_FORMAT_VERSION = 1;

/// The largest save or definition file that is read or written, unless the game sets another limit.
inline constexpr std::size_t MAX_FILE_BYTES = std::size_t{1} << 30;

/// How deeply a file's objects and arrays may nest. The depth of a hierarchy of entities doesn't count.
inline constexpr std::size_t MAX_FILE_NESTING = 256;

namespace detail {

/// How many different definitions a save may name when its SaveFormat has no Definitions to check them against.
inline constexpr std::size_t kMaxUncheckedDefinitions = 16384;

} // namespace detail
} // namespace gamekit
