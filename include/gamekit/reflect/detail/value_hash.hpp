#pragma once

#include "hasher.hpp"
#include "scalars.hpp"
#include "type_description.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::detail {

/// Adds a value to a hash, without allocating. Padding, addresses, World tags and bucket order play no part.
inline void hashValue(Hasher& hasher, const TypeDescription& type, const void* value) {
    const auto hashEntry = [&type](Hasher& into, Entry entry) {
        if (type.key != nullptr) {
            hashValue(into, *type.key, entry.key);
        }
        hashValue(into, *type.element, entry.value);
    };
    if (type.kind == ValueKind::Record || type.kind == ValueKind::Tuple) {
        for (std::size_t index = 0; index < type.partCount; ++index) {
            hashValue(hasher, *type.parts[index].type, type.parts[index].in(value));
        }
    } else if (type.kind == ValueKind::String) {
        hasher.add(as<std::string>(value));
    } else if (type.kind == ValueKind::Variant) {
        const std::size_t index = type.alternative(value);
        hasher.add(index < type.partCount ? index : type.partCount);
        if (index < type.partCount) {
            hashValue(hasher, *type.parts[index].type, type.parts[index].in(value));
        }
    } else if (type.element == nullptr) {
        hasher.add(scalarBits(type, value));
    } else if (type.unordered) {
        std::uint64_t sum = 0;
        type.forEach(value, [&](Entry entry) {
            Hasher alone;
            hashEntry(alone, entry);
            sum += alone.digest();
        });
        hasher.add(type.count(value));
        hasher.add(sum);
    } else {
        hasher.add(type.count(value));
        type.forEach(value, [&](Entry entry) { hashEntry(hasher, entry); });
    }
}

} // namespace gamekit::detail
