#pragma once

#include "../../core/detail/wording.hpp"
#include "../../reflection/value.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::imgui::detail {

inline int lowered(char letter) noexcept {
    return static_cast<unsigned char>(gamekit::detail::lowerCase(letter));
}

/// Whether `text` has `word` in it, whatever the case of its ASCII letters.
inline bool mentions(std::string_view text, std::string_view word) noexcept {
    return word.empty() || std::search(text.begin(), text.end(), word.begin(), word.end(),
                                       [](char a, char b) { return lowered(a) == lowered(b); }) != text.end();
}

template <class T>
int orderOf(T a, T b) noexcept {
    return a < b ? -1 : b < a ? 1 : 0;
}

/// Below, at or above zero, whatever the case of the ASCII letters.
inline int compareTexts(std::string_view a, std::string_view b) noexcept {
    const auto [left, right] =
        std::mismatch(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lowered(x) == lowered(y); });
    return orderOf(left != a.end() ? lowered(*left) : -1, right != b.end() ? lowered(*right) : -1);
}

inline bool isContainer(const reflection::Value& value) noexcept {
    using enum reflection::Kind;
    return value.kind() == Sequence || value.kind() == Set || value.kind() == Map;
}

/// What is inside any optionals and variants.
inline reflection::Value unwrapped(reflection::Value value) {
    using enum reflection::Kind;
    while ((value.kind() == Optional || value.kind() == Variant) && value.size() != 0) {
        value = value.parts().front();
    }
    return value;
}

/// Like Value::text, but a string has no quotes, and no value has no text.
inline std::string plainText(const reflection::Value& value) {
    return !value ? "" : value.kind() == reflection::Kind::String ? value.as<std::string>() : value.text();
}

/// A copy of a value, reduced to what it is compared and sorted by. A container counts as its size.
struct Cell {
    enum class Sort : std::uint8_t { Number, Text, Absent };

    static Cell of(const reflection::Value& value) {
        using enum reflection::Kind;
        if (value.kind() == Signed) {
            return whole(value.as<std::int64_t>());
        }
        if (value.kind() == Unsigned || isContainer(value)) {
            return whole<std::uint64_t>(isContainer(value) ? value.size() : value.as<std::uint64_t>());
        }
        if (value.kind() == Real && !std::isnan(value.as<double>())) {
            return {Sort::Number, false, value.as<double>()};
        }
        return {value ? Sort::Text : Sort::Absent, false, 0, 0, plainText(value)};
    }

    template <class Integer>
    static Cell whole(Integer integer) {
        return {Sort::Number, true, static_cast<double>(integer), static_cast<std::uint64_t>(integer)};
    }

    /// For two of one sort.
    [[nodiscard]] int compare(const Cell& other) const noexcept {
        return sort == Sort::Text       ? compareTexts(text, other.text)
               : number != other.number ? orderOf(number, other.number)
                                        : orderOf(bits, other.bits);
    }

    Sort sort = Sort::Absent;
    bool isWhole = false;
    double number = 0;
    std::uint64_t bits = 0; // tells apart the integers that round to one double
    std::string text{};
};

} // namespace gamekit::imgui::detail
