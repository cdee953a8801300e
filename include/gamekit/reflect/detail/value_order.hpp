#pragma once

#include "scalars.hpp"
#include "type_description.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace gamekit::detail {

/// A total order on the values of a type: negative, zero or positive. Values that tie also hash alike.
inline int compareValues(const TypeDescription& type, const void* a, const void* b);

inline int compareWords(std::uint64_t a, std::uint64_t b) noexcept {
    return static_cast<int>(a > b) - static_cast<int>(a < b);
}

inline int compareEntries(const TypeDescription& container, Entry a, Entry b) {
    const int byKey = container.key != nullptr ? compareValues(*container.key, a.key, b.key) : 0;
    return byKey != 0 ? byKey : compareValues(*container.element, a.value, b.value);
}

/// An entry that knows its container's type, because qsort passes no context.
struct TypedEntry : Entry {
    const TypeDescription* container = nullptr;
};

/// A container's entries in its own order, or sorted if it has none.
inline std::vector<TypedEntry> entriesOf(const TypeDescription& type, const void* container) {
    std::vector<TypedEntry> entries(type.count(container));
    TypedEntry* next = entries.data();
    type.forEach(container, [&](Entry entry) { *next++ = {entry, &type}; });
    if (type.unordered && entries.size() > 1) {
        std::qsort(entries.data(), entries.size(), sizeof(TypedEntry), [](const void* a, const void* b) {
            return compareEntries(*as<TypedEntry>(a).container, as<TypedEntry>(a), as<TypedEntry>(b));
        });
    }
    return entries;
}

/// A word that orders scalars by their value.
inline std::uint64_t scalarRank(const TypeDescription& type, const void* value) noexcept {
    const std::uint64_t bits = scalarBits(type, value);
    if (type.kind == ValueKind::Float || type.kind == ValueKind::Double) {
        const std::uint64_t sign = type.kind == ValueKind::Float ? kFloatSign : kDoubleSign;
        return (bits & sign) != 0 ? ~bits & (sign - 1) : bits | sign;
    }
    return type.kind == ValueKind::Signed ? bits ^ kDoubleSign : bits;
}

inline int compareValues(const TypeDescription& type, const void* a, const void* b) {
    const auto comparePart = [&](std::size_t index) {
        const PartDescription& part = type.parts[index];
        return compareValues(*part.type, part.in(a), part.in(b));
    };
    if (type.kind == ValueKind::String) {
        return as<std::string>(a).compare(as<std::string>(b));
    }
    if (type.kind == ValueKind::Variant) {
        const std::size_t index = type.alternative(a);
        const int order = compareWords(index, type.alternative(b));
        return order == 0 && index < type.partCount ? comparePart(index) : order;
    }
    if (type.kind == ValueKind::Record || type.kind == ValueKind::Tuple) {
        int order = 0;
        for (std::size_t index = 0; order == 0 && index < type.partCount; ++index) {
            order = comparePart(index);
        }
        return order;
    }
    if (type.element == nullptr) {
        return compareWords(scalarRank(type, a), scalarRank(type, b));
    }
    const std::vector<TypedEntry> left = entriesOf(type, a);
    const std::vector<TypedEntry> right = entriesOf(type, b);
    for (std::size_t index = 0; index < left.size() && index < right.size(); ++index) {
        if (const int order = compareEntries(type, left[index], right[index]); order != 0) {
            return order;
        }
    }
    return compareWords(left.size(), right.size());
}

} // namespace gamekit::detail
