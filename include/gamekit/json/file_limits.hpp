#pragma once

#include <cstddef>
#include <cstdint>

namespace gamekit {

/// The newest version of the save and definition formats. This release reads all up to it, and writes the oldest that
/// can hold the save.
inline constexpr std::uint32_t FILE_FORMAT_VERSION = 2;

/// The largest save or definition file that is read or written, unless the game sets another limit.
inline constexpr std::size_t MAX_FILE_BYTES = std::size_t{1} << 30;

/// How deeply a file's objects and arrays may nest. The depth of a hierarchy of entities doesn't count.
inline constexpr std::size_t MAX_FILE_NESTING = 256;

} // namespace gamekit
