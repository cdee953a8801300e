#pragma once

// Finds where the tokens of a JSON text lie, which nlohmann/json doesn't tell. Judging them is still its job.

#include "../../core/detail/compiler.hpp"
#include "../../reflect/detail/number_parser.hpp"

#include <cstddef>
#include <string_view>

namespace gamekit::detail {

constexpr bool isLetter(char letter) noexcept {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

constexpr bool isBlank(char letter) noexcept {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

struct Token {
    /// A Real has a point or an exponent. An OpenComment is never closed. Other is one byte.
    enum class Kind { Other, Blank, String, Comment, OpenComment, Integer, Real, Letters };

    [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(start, end - start); }

    Kind kind = Kind::Other;
    std::size_t start = 0;
    std::size_t end = 0;
};

/// The byte at an offset, or zero past the end.
constexpr char byteAt(std::string_view text, std::size_t offset) noexcept {
    return offset < text.size() ? text[offset] : '\0';
}

/// A number that breaks off, such as `1.` or `2e`, counts as an Integer.
inline Token numberAt(std::string_view text, std::size_t start) noexcept {
    std::size_t end = start + (text[start] == '-' ? 1 : 0);
    const auto takeDigits = [&] {
        const std::size_t first = end;
        while (isDigit(byteAt(text, end))) {
            ++end;
        }
        return end != first;
    };
    const auto takeEither = [&](char one, char other) {
        const bool found = byteAt(text, end) == one || byteAt(text, end) == other;
        end += found ? 1 : 0;
        return found;
    };
    bool whole = takeEither('0', '0') || takeDigits();
    const std::size_t integerEnd = end;
    whole = whole && (!takeEither('.', '.') || takeDigits());
    if (whole && takeEither('e', 'E')) {
        takeEither('+', '-');
        whole = takeDigits();
    }
    return {whole && end != integerEnd ? Token::Kind::Real : Token::Kind::Integer, start, end};
}

/// The token that starts at an offset within the text. One that is never closed ends with the text.
GAMEKIT_DETAIL_HOT Token tokenAt(std::string_view text, std::size_t start) noexcept {
    const auto through = [&](Token::Kind kind, std::size_t found, std::size_t length) {
        return Token{kind, start, found < text.size() ? found + length : text.size()};
    };
    std::size_t end = start + 1;
    if (text[start] == '"') {
        while (end < text.size() && text[end] != '"') {
            end += text[end] == '\\' ? 2U : 1U;
        }
        return through(Token::Kind::String, end, 1);
    }
    if (isDigit(text[start]) || text[start] == '-') {
        return numberAt(text, start);
    }
    if (text[start] == '/' && byteAt(text, end) == '/') {
        return through(Token::Kind::Comment, text.find_first_of("\r\n", end), 1);
    }
    if (text[start] == '/' && byteAt(text, end) == '*') {
        const std::size_t closing = text.find("*/", end + 1);
        return through(closing < text.size() ? Token::Kind::Comment : Token::Kind::OpenComment, closing, 2);
    }
    if (isBlank(text[start])) {
        while (isBlank(byteAt(text, end))) {
            ++end;
        }
        return {Token::Kind::Blank, start, end};
    }
    while (isLetter(text[start]) && isLetter(byteAt(text, end))) {
        ++end;
    }
    return {isLetter(text[start]) ? Token::Kind::Letters : Token::Kind::Other, start, end};
}

} // namespace gamekit::detail
