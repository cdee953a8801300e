#pragma once

#include "utf8.hpp"

#include "compiler.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::size_t characterLength(std::string_view text) noexcept {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > text.size()) {
        return 0;
    }
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
            return 0;
        }
        code = (code << 6) | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const std::uint32_t lowest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    return code >= lowest && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

GAMEKIT_DETAIL_BODY bool isUtf8(std::string_view text) noexcept {
    while (!text.empty() && characterLength(text) != 0) {
        text.remove_prefix(characterLength(text));
    }
    return text.empty();
}

GAMEKIT_DETAIL_BODY std::string_view startOf(std::string_view text, std::size_t limit) noexcept {
    for (std::size_t back = 1; limit < text.size() && back < 4 && back <= limit; ++back) {
        if (characterLength(text.substr(limit - back)) > back) {
            return text.substr(0, limit - back);
        }
    }
    return text.substr(0, limit);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::string asMessage(std::string text) noexcept {
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t length = characterLength(std::string_view{text}.substr(at));
        text[at] = length == 0 || text[at] == '\0' ? '?' : text[at];
        at += length == 0 ? 1 : length;
    }
    return text;
}

} // namespace gamekit::detail
