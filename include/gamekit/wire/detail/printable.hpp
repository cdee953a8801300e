#pragma once

#include "../../core/detail/utf8.hpp"

#include <string>
#include <string_view>

namespace gamekit::detail {

/// Another machine's text, made safe for a log or a terminal.
inline std::string printable(std::string_view text) {
    std::string safe = asMessage(std::string{text});
    for (char& character : safe) {
        character = static_cast<unsigned char>(character) < ' ' || character == '\x7F' ? '?' : character;
    }
    return safe;
}

} // namespace gamekit::detail
