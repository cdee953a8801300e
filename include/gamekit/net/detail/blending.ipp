#pragma once

#include "blending.hpp"

#include "../../values/detail/encoded.hpp"
#include "../../values/detail/scalars.hpp"
#include "basics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::net::detail {

/// Calls `visit(type, from, to)` for each pair of numbers. It may change the second if `writes` is set.
template <class Visitor>
void eachNumberPair(const gamekit::detail::TypeDescription& type, const void* from, const void* to, bool writes,
                    Visitor& visit) {
    using enum gamekit::detail::ValueKind;
    if (type.kind >= Signed && type.kind <= Double && type.names == nullptr) {
        visit(type, from, const_cast<void*>(to));
    } else if (type.kind == Coded) {
        const gamekit::detail::Encoded encodedFrom{type, from};
        gamekit::detail::Encoded encodedTo{type, to};
        eachNumberPair(encodedTo.type(), encodedFrom.get(), encodedTo.get(), writes, visit);
        if (std::string refusal; writes) {
            static_cast<void>(encodedTo.decodeInto(const_cast<void*>(to), refusal)); // or it stays as it is
        }
    } else if (type.kind == Record || type.kind == Tuple) {
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const gamekit::detail::PartDescription& part = type.parts[index];
            eachNumberPair(*part.type, part.in(from), part.in(to), writes, visit);
        }
    } else if (type.kind == Array) {
        type.forEach(to, [&](gamekit::detail::Entry entry) {
            const std::ptrdiff_t offset =
                static_cast<const std::byte*>(entry.value) - static_cast<const std::byte*>(to);
            eachNumberPair(*type.element, static_cast<const std::byte*>(from) + offset, entry.value, writes, visit);
        });
    }
}

inline double numberAt(const gamekit::detail::TypeDescription& type, const void* value) noexcept {
    using namespace gamekit::detail;
    switch (type.kind) {
    case ValueKind::Float:
        return static_cast<double>(readAs<float>(value));
    case ValueKind::Double:
        return readAs<double>(value);
    case ValueKind::Signed:
        return static_cast<double>(static_cast<std::int64_t>(readInteger(type, value)));
    default:
        return static_cast<double>(readInteger(type, value));
    }
}

GAMEKIT_DETAIL_BODY void blendNumbers(const gamekit::detail::TypeDescription& type, const void* from, void* to,
                                      float weight) {
    using namespace gamekit::detail;
    auto blend = [weight](const TypeDescription& number, const void* first, void* second) {
        const double a = numberAt(number, first);
        const double b = numberAt(number, second);
        if (a == b) {
            return;
        }
        const double value = a + ((b - a) * static_cast<double>(weight));
        if (number.kind == ValueKind::Float) {
            writeAs(second, static_cast<float>(value));
        } else if (number.kind == ValueKind::Double) {
            writeAs(second, value);
        } else {
            const double highest = (std::min)(static_cast<double>(highestInteger(number)), 0x1p62);
            const double whole = std::clamp(std::round(value), static_cast<double>(lowestInteger(number)), highest);
            writeInteger(number, second, static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)));
        }
    };
    eachNumberPair(type, from, to, true, blend);
}

GAMEKIT_DETAIL_BODY double distanceBetween(const gamekit::detail::TypeDescription& type, const void* from,
                                           const void* to) {
    double squares = 0;
    auto add = [&](const gamekit::detail::TypeDescription& number, const void* first, const void* second) {
        const double a = numberAt(number, first);
        const double b = numberAt(number, second);
        squares += a == b ? 0 : (b - a) * (b - a); // an infinity that stays has not moved
    };
    eachNumberPair(type, from, to, false, add);
    return std::sqrt(squares);
}

GAMEKIT_DETAIL_BODY std::uint32_t ticksToEase(Seconds ease, double teleport, std::uint32_t tickRate) {
    require(ease.count() >= 0 && ease.count() <= 10 && teleport >= 0, "Smoothed",
            "set ease from 0 to 10 seconds, and teleport to zero or more");
    return static_cast<std::uint32_t>(std::lround(ease.count() * tickRate));
}

} // namespace gamekit::net::detail
