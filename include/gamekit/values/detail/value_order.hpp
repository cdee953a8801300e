#pragma once

#include "../../core/detail/vector.hpp"
#include "encoded.hpp"
#include "scalars.hpp"
#include "type_description.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::detail {

inline int compareWords(std::uint64_t a, std::uint64_t b) noexcept {
    return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// A word that orders scalars by their value.
inline std::uint64_t scalarRank(const TypeDescription& type, const void* value, const ValueWalk& walk) noexcept {
    const std::uint64_t bits = scalarBits(type, value, walk);
    if (type.kind == ValueKind::Float || type.kind == ValueKind::Double) {
        const std::uint64_t sign = type.kind == ValueKind::Float ? kFloatSign : kDoubleSign;
        return (bits & sign) != 0 ? ~bits & (sign - 1) : bits | sign;
    }
    return type.kind == ValueKind::Signed ? bits ^ kDoubleSign : bits;
}

/// A container's entries in its own order, or sorted if it has none.
inline Vector<Entry> entriesOf(const TypeDescription& type, const void* container, const ValueWalk& walk = {},
                               std::size_t depth = 0);

/// A total order on the values of a type, whose left and right sides may lie in different Worlds. The results are
/// negative, zero or positive. Values that tie also hash alike.
struct ValueOrder {
    [[nodiscard]] int compare(const TypeDescription& type, const void* a, const void* b, std::size_t depth = 0) const {
        left->requireDepth(depth++);
        switch (type.kind) {
        case ValueKind::String:
            return as<std::string>(a).compare(as<std::string>(b));
        case ValueKind::Record:
        case ValueKind::Tuple:
            return compareParts(type, a, b, 0, type.partCount, depth);
        case ValueKind::Variant: {
            const std::size_t index = type.alternative(a);
            const int order = compareWords(index, type.alternative(b));
            return order == 0 && index < type.partCount ? compareParts(type, a, b, index, index + 1, depth) : order;
        }
        case ValueKind::Coded:
            return compareEncoded(type, a, b, depth);
        default:
            return type.element == nullptr ? compareWords(scalarRank(type, a, *left), scalarRank(type, b, *right))
                   : type.data != nullptr  ? compareAdjacent(type, a, b, depth)
                                           : compareListed(type, a, b, depth);
        }
    }

    [[nodiscard]] int compareEntries(const TypeDescription& container, Entry a, Entry b, std::size_t depth) const {
        const int byKey = container.key != nullptr ? compare(*container.key, a.key, b.key, depth) : 0;
        return byKey != 0 ? byKey : compare(*container.element, a.value, b.value, depth);
    }

    const ValueWalk* left;
    const ValueWalk* right;

private:
    [[nodiscard]] int compareParts(const TypeDescription& type, const void* a, const void* b, std::size_t index,
                                   std::size_t end, std::size_t depth) const {
        int order = 0;
        for (; order == 0 && index < end; ++index) {
            const PartDescription& part = type.parts[index];
            order = compare(*part.type, part.in(a), part.in(b), depth);
        }
        return order;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE int compareEncoded(const TypeDescription& type, const void* a, const void* b,
                                                             std::size_t depth) const {
        const Encoded first{type, a};
        const Encoded second{type, b};
        return compare(first.type(), first.get(), second.get(), depth);
    }

    [[nodiscard]] int compareAdjacent(const TypeDescription& type, const void* a, const void* b,
                                      std::size_t depth) const {
        const std::size_t leftCount = type.count(a);
        const std::size_t rightCount = type.count(b);
        const auto* const lefts = static_cast<const std::byte*>(type.data(a));
        const auto* const rights = static_cast<const std::byte*>(type.data(b));
        for (std::size_t index = 0; index < leftCount && index < rightCount; ++index) {
            const std::size_t offset = index * type.element->size;
            if (const int order = compare(*type.element, lefts + offset, rights + offset, depth); order != 0) {
                return order;
            }
        }
        return compareWords(leftCount, rightCount);
    }

    [[nodiscard]] int compareListed(const TypeDescription& type, const void* a, const void* b,
                                    std::size_t depth) const {
        if (type.kind == ValueKind::Optional) { // needs no list
            Entry first;
            Entry second;
            type.forEach(a, [&](Entry entry) { first = entry; });
            type.forEach(b, [&](Entry entry) { second = entry; });
            return first.value != nullptr && second.value != nullptr ? compareEntries(type, first, second, depth)
                                                                     : compareWords(type.count(a), type.count(b));
        }
        const Vector<Entry> lefts = entriesOf(type, a, *left, depth);
        const Vector<Entry> rights = entriesOf(type, b, *right, depth);
        for (std::size_t index = 0; index < lefts.size() && index < rights.size(); ++index) {
            if (const int order = compareEntries(type, lefts[index], rights[index], depth); order != 0) {
                return order;
            }
        }
        return compareWords(lefts.size(), rights.size());
    }
};

/// The positions of a container's entries: as they are, or sorted if it has no order of its own. It merges by hand
/// because a comparison may throw, which qsort doesn't allow, and std::sort slows every user's build.
inline Vector<std::size_t> orderOfEntries(const TypeDescription& type, const Vector<Entry>& entries,
                                          const ValueWalk& walk, std::size_t depth) {
    const std::size_t count = entries.size();
    Vector<std::size_t> order(count);
    for (std::size_t position = 0; position < count; ++position) {
        order[position] = position;
    }
    const ValueOrder values{&walk, &walk};
    Vector<std::size_t> merged(type.unordered ? count : 0);
    for (std::size_t width = 1; width < merged.size(); width *= 2) {
        for (std::size_t start = 0; start < count; start += 2 * width) {
            const std::size_t middle = start + width < count ? start + width : count;
            const std::size_t end = middle + width < count ? middle + width : count;
            for (std::size_t a = start, b = middle, next = start; next < end; ++next) {
                const bool fromFirst = b == end || (a < middle && values.compareEntries(type, entries[order[a]],
                                                                                        entries[order[b]], depth) <= 0);
                merged[next] = order[fromFirst ? a++ : b++];
            }
        }
        order.swap(merged);
    }
    return order;
}

inline Vector<Entry> entriesOf(const TypeDescription& type, const void* container, const ValueWalk& walk,
                               std::size_t depth) {
    Vector<Entry> entries;
    entries.reserve(type.count(container));
    type.forEach(container, [&](Entry entry) { entries.push_back(entry); });
    if (type.unordered && entries.size() > 1) {
        Vector<Entry> sorted;
        sorted.reserve(entries.size());
        for (const std::size_t position : orderOfEntries(type, entries, walk, depth)) {
            sorted.push_back(entries[position]);
        }
        entries.swap(sorted);
    }
    return entries;
}

/// Compares two values of one World.
inline int compareValues(const TypeDescription& type, const void* a, const void* b, const ValueWalk& walk = {}) {
    return ValueOrder{&walk, &walk}.compare(type, a, b);
}

} // namespace gamekit::detail
