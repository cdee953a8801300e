#pragma once

#include "scalars.hpp"
#include "type_description.hpp"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// A number that is not negative, as its significant digits and the power of ten of the first.
struct Decimal {
    std::string digits;
    int exponent = 0;
};

/// From "1.25e+02", whatever the locale's decimal point is.
inline Decimal toDecimal(const char* scientific) {
    Decimal decimal;
    for (; *scientific != 'e'; ++scientific) {
        if (*scientific >= '0' && *scientific <= '9') {
            decimal.digits += *scientific;
        }
    }
    decimal.exponent = static_cast<int>(std::strtol(scientific + 1, nullptr, 10));
    return decimal;
}

/// The first rounding of a finite, non-negative number that reads back exactly. `single` says that it was a float.
inline Decimal shortestDecimal(double number, bool single) {
    char text[48] = {};
#if defined(__cpp_lib_to_chars)
    // Quicker, and the same digits as the loop except at powers of two, where to_chars may round the other way.
    if ((readAs<std::uint64_t>(&number) << 12) != 0) {
        constexpr auto format = std::chars_format::scientific;
        single ? std::to_chars(text, text + sizeof text - 1, static_cast<float>(number), format)
               : std::to_chars(text, text + sizeof text - 1, number, format);
        return toDecimal(text);
    }
#endif
    for (int decimals = 0; decimals < 17; ++decimals) {
        static_cast<void>(std::snprintf(text, sizeof text, "%.*e", decimals, number));
        if ((single ? static_cast<double>(std::strtof(text, nullptr)) : std::strtod(text, nullptr)) == number) {
            break;
        }
    }
    return toDecimal(text);
}

/// JSON readers take a float by way of a double, and the two roundings can land on its neighbour.
inline Decimal shortestThroughDouble(float number) {
    const Decimal decimal = shortestDecimal(static_cast<double>(number), true);
    const int scale = decimal.exponent + 1 - static_cast<int>(decimal.digits.size());
    const std::string text = decimal.digits + 'e' + std::to_string(scale);
    const auto readBack = static_cast<float>(std::strtod(text.c_str(), nullptr));
    return readBack == number ? decimal : shortestDecimal(static_cast<double>(number), false);
}

/// Whether a float or a double is neither infinite nor NaN.
inline bool isFinite(const TypeDescription& type, const void* value) noexcept {
    const std::uint64_t infinity = type.kind == ValueKind::Float ? kFloatInfinity : kDoubleInfinity;
    return (scalarBits(type, value) & infinity) != infinity;
}

/// Writes a float or a double as 0.1, -0.0, 1e30, Infinity or NaN, in any locale.
inline void appendReal(std::string& out, const TypeDescription& type, const void* value) {
    const bool single = type.kind == ValueKind::Float;
    const std::uint64_t sign = single ? kFloatSign : kDoubleSign;
    const std::uint64_t bits = scalarBits(type, value);
    const std::uint64_t magnitude = bits & ~sign;
    out += (bits & sign) != 0 ? "-" : "";
    if (!isFinite(type, value)) {
        out += magnitude == sign - 1 ? "NaN" : "Infinity";
        return;
    }
    const auto narrow = static_cast<std::uint32_t>(magnitude);
    auto [digits, exponent] =
        single ? shortestThroughDouble(readAs<float>(&narrow)) : shortestDecimal(readAs<double>(&magnitude), false);
    if (exponent < -5 || exponent > 15) {
        out.append(digits, 0, 1).append(digits.size() > 1 ? "." : "").append(digits, 1);
        out.append("e").append(std::to_string(exponent));
    } else if (exponent < 0) {
        out.append("0.").append(static_cast<std::size_t>(-exponent - 1), '0').append(digits);
    } else {
        const std::size_t whole = static_cast<std::size_t>(exponent) + 1;
        if (digits.size() <= whole) {
            digits.resize(whole + 1, '0');
        }
        out.append(digits, 0, whole).append(".").append(digits, whole);
    }
}

/// Writes a bool or an integer.
inline void appendInteger(std::string& out, const TypeDescription& type, const void* value) {
    const std::uint64_t bits = readInteger(type, value);
    if (type.kind == ValueKind::Boolean) {
        out += bits != 0 ? "true" : "false";
    } else {
        out += type.kind == ValueKind::Signed ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
    }
}

} // namespace gamekit::detail
