#pragma once

// Numbers from text, for files and for what people type. The locale plays no part.

#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::detail {

constexpr bool isDigit(char letter) noexcept {
    return letter >= '0' && letter <= '9';
}

/// The integer that is the whole of `text`.
template <class Integer>
std::optional<Integer> integerFrom(std::string_view text) noexcept {
    Integer number = 0;
    const char* const first = text.empty() ? "" : &text.front();
    const auto [end, error] = std::from_chars(first, first + text.size(), number);
    return error == std::errc{} && end == first + text.size() ? std::optional{number} : std::nullopt;
}

/// True for the likes of `12`, `-0.5`, `.5`, `5.` and `1e-3`.
inline bool isDecimal(std::string_view text) noexcept {
    const auto skipOne = [&](std::string_view signs) {
        const bool found = !text.empty() && signs.find(text.front()) != std::string_view::npos;
        text.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto skipDigits = [&] {
        const std::size_t size = text.size();
        while (skipOne("0123456789")) {
        }
        return text.size() != size;
    };
    skipOne("-");
    bool hasDigits = skipDigits();
    hasDigits = (skipOne(".") && skipDigits()) || hasDigits;
    if (hasDigits && skipOne("eE")) {
        skipOne("+-");
        hasDigits = skipDigits();
    }
    return hasDigits && text.empty();
}

/// The nearest double to a text that isDecimal. That may be zero or infinite.
inline double toDouble(std::string_view spelling) {
#if defined(__cpp_lib_to_chars)
    if (double number = 0;
        std::from_chars(spelling.data(), spelling.data() + spelling.size(), number).ec == std::errc{}) {
        return number;
    }
#endif
    // strtod also rounds to zero and to infinity. It is given no decimal point, so the locale has no say.
    constexpr long long farOutOfRange = 1LL << 60;
    std::size_t end = 0;
    std::size_t point = spelling.size();
    for (; end < spelling.size() && spelling[end] != 'e' && spelling[end] != 'E'; ++end) {
        point = spelling[end] == '.' ? end : point;
    }
    long long exponent = 0;
    if (end != spelling.size()) {
        exponent = std::strtoll(std::string{spelling.substr(end + 1)}.c_str(), nullptr, 10);
        exponent = exponent < -farOutOfRange ? -farOutOfRange : exponent;
    }
    std::string digits{spelling.substr(0, end)};
    if (point < end) {
        digits.erase(point, 1);
        exponent -= static_cast<long long>(end - point - 1);
    }
    digits += 'e';
    digits += std::to_string(exponent);
    return std::strtod(digits.c_str(), nullptr);
}

} // namespace gamekit::detail
