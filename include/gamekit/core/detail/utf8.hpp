#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// The length of the well-formed UTF-8 character that `text` starts with, or 0. The text must not be empty.
std::size_t characterLength(std::string_view text) noexcept;

bool isUtf8(std::string_view text) noexcept;

/// At most `limit` bytes of the text, without a part of a character at the end.
std::string_view startOf(std::string_view text, std::size_t limit) noexcept;

/// Every message passes through this. It puts `?` for each byte that is not UTF-8, and for a zero, which would end
/// `what()` early.
std::string asMessage(std::string text) noexcept;

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "utf8.ipp"
#endif
