#pragma once

// Cuts JSON, with comments, into tokens. nlohmann/json can't do this job: it asks the C locale how to read a decimal
// point, and tells what is wrong with a text only in an English sentence.

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/utf8.hpp"
#include "../../../values/detail/number_parser.hpp"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::detail {

constexpr bool isLetter(char letter) noexcept {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

constexpr bool isBlank(char letter) noexcept {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

/// The byte at an offset, or zero past the end.
constexpr char byteAt(std::string_view text, std::size_t offset) noexcept {
    return offset < text.size() ? text[offset] : '\0';
}

struct Token {
    enum class Kind : std::uint8_t {
        End,
        Sign, // one byte that starts nothing else, whether or not JSON has a use for it
        Letters,
        String,
        Integer,
        Real, // has a point or an exponent

        // The rest end where they go wrong.
        OpenComment,
        BrokenNumber, // such as `1.` or `2e`
        OpenString,
        ControlInString,
        BadEscape,
        BadSurrogate,
        BadUtf8,
    };

    [[nodiscard]] std::string_view in(std::string_view text) const noexcept {
        return {text.data() + start, end - start};
    }

    Kind kind = Kind::End;
    std::size_t start = 0;
    std::size_t end = 0;
};

class Lexer {
public:
    /// The text has no zero byte, and may have a byte order mark.
    explicit Lexer(std::string_view text) noexcept : text_{text}, at_{text.starts_with("\xEF\xBB\xBF") ? 3U : 0U} {}

    /// The next token that is neither blank nor a comment.
    GAMEKIT_DETAIL_HOT Token next() {
        do {
            while (isBlank(peek())) {
                ++at_;
            }
        } while (peek() == '/' && skipComment());
        const std::size_t start = at_;
        const Kind kind = scan();
        return {kind, start, at_};
    }

    /// What the last token says, if it was a String.
    [[nodiscard]] std::string_view contents() const noexcept { return contents_; }

private:
    using Kind = Token::Kind;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE char peek() const noexcept { return byteAt(text_, at_); }

    GAMEKIT_DETAIL_INLINE bool skip(char letter) noexcept {
        const bool found = peek() == letter;
        at_ += found ? 1 : 0;
        return found;
    }

    bool skipDigits() noexcept {
        const std::size_t first = at_;
        while (isDigit(peek())) {
            ++at_;
        }
        return at_ != first;
    }

    /// False if no whole comment starts here.
    GAMEKIT_DETAIL_NOINLINE bool skipComment() noexcept {
        if (byteAt(text_, at_ + 1) == '/') {
            while (peek() != '\n' && peek() != '\r' && peek() != '\0') {
                ++at_;
            }
            return true;
        }
        const std::size_t closing = byteAt(text_, at_ + 1) == '*' ? text_.find("*/", at_ + 2) : text_.size();
        at_ = closing < text_.size() ? closing + 2 : at_;
        return closing < text_.size();
    }

    GAMEKIT_DETAIL_HOT Kind scan() {
        const char first = peek();
        if (first == '"') {
            return scanString();
        }
        if (isDigit(first) || first == '-') {
            return scanNumber();
        }
        if (isLetter(first)) {
            while (isLetter(peek())) {
                ++at_;
            }
            return Kind::Letters;
        }
        if (first == '\0') {
            return Kind::End;
        }
        ++at_;
        return first == '/' && peek() == '*' ? Kind::OpenComment : Kind::Sign;
    }

    Kind scanNumber() noexcept {
        skip('-');
        bool whole = skip('0') || skipDigits();
        const std::size_t integerEnd = at_;
        whole = whole && (!skip('.') || skipDigits());
        if (whole && (skip('e') || skip('E'))) {
            static_cast<void>(skip('+') || skip('-'));
            whole = skipDigits();
        }
        return !whole ? Kind::BrokenNumber : at_ == integerEnd ? Kind::Integer : Kind::Real;
    }

    /// Only a string with escapes is copied.
    Kind scanString() {
        unescaped_.clear();
        for (std::size_t plain = ++at_;;) {
            const auto byte = static_cast<unsigned char>(peek());
            if (byte == '"') {
                const std::string_view rest{text_.data() + plain, at_++ - plain};
                contents_ = unescaped_.empty() ? rest : std::string_view{unescaped_.append(rest)};
                return Kind::String;
            }
            if (byte == '\\') {
                unescaped_.append(text_.substr(plain, at_++ - plain));
                if (const Kind kind = scanEscape(); kind != Kind::String) {
                    return peek() == '\0' ? Kind::OpenString : kind;
                }
                plain = at_;
            } else if (byte < ' ') {
                return byte == 0 ? Kind::OpenString : Kind::ControlInString;
            } else if (byte < 0x80) {
                ++at_;
            } else if (const std::size_t length = characterLength(text_.substr(at_)); length != 0) {
                at_ += length;
            } else {
                return isCutCharacter() ? Kind::OpenString : Kind::BadUtf8;
            }
        }
    }

    [[nodiscard]] bool isCutCharacter() const noexcept {
        std::size_t end = at_ + 1;
        while ((static_cast<unsigned char>(byteAt(text_, end)) & 0xC0U) == 0x80U) {
            ++end;
        }
        return end == text_.size();
    }

    /// For what follows a backslash. Gives String if all is well.
    GAMEKIT_DETAIL_NOINLINE Kind scanEscape() {
        if (const std::size_t found = std::string_view{"\"\\/bfnrt"}.find(peek()); found != std::string_view::npos) {
            unescaped_ += "\"\\/\b\f\n\r\t"[found];
            ++at_;
            return Kind::String;
        }
        std::uint32_t code = 0;
        if (!scanCodeUnit(code)) {
            return Kind::BadEscape;
        }
        if (code >= 0xD800 && code <= 0xDFFF) {
            std::uint32_t low = 0;
            if (code >= 0xDC00 || !skip('\\') || !scanCodeUnit(low) || low < 0xDC00 || low > 0xDFFF) {
                return Kind::BadSurrogate;
            }
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        }
        appendCharacter(unescaped_, code);
        return Kind::String;
    }

    /// `u` and four hex digits.
    bool scanCodeUnit(std::uint32_t& code) noexcept {
        if (!skip('u')) {
            return false;
        }
        const char* const first = text_.data() + at_;
        const auto count = std::from_chars(first, first + text_.substr(at_, 4).size(), code, 16).ptr - first;
        at_ += static_cast<std::size_t>(count);
        return count == 4;
    }

    static void appendCharacter(std::string& out, std::uint32_t code) {
        unsigned later = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        out += static_cast<char>(later == 0 ? code : (0xFF80U >> later) | (code >> (6 * later)));
        while (later-- > 0) {
            out += static_cast<char>(0x80U | ((code >> (6 * later)) & 0x3FU));
        }
    }

    std::string_view text_;
    std::size_t at_;
    std::string_view contents_;
    std::string unescaped_;
};

} // namespace gamekit::detail
