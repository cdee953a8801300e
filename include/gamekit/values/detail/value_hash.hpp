#pragma once

#include "../../core/detail/hasher.hpp"
#include "encoded.hpp"
#include "scalars.hpp"
#include "type_description.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::detail {

/// Adds a value to a hash. Padding, addresses, the World's tag and bucket order play no part. Only a codec allocates.
inline void hashValue(Hasher& hasher, const TypeDescription& type, const void* value, const ValueWalk& walk = {},
                      std::size_t depth = 0);

GAMEKIT_DETAIL_NOINLINE inline void hashEncoded(Hasher& hasher, const TypeDescription& type, const void* value,
                                                const ValueWalk& walk, std::size_t depth) {
    const Encoded encoded{type, value};
    hashValue(hasher, encoded.type(), encoded.get(), walk, depth);
}

inline void hashValue(Hasher& hasher, const TypeDescription& type, const void* value, const ValueWalk& walk,
                      std::size_t depth) {
    walk.requireDepth(depth++);
    const auto hashEntry = [&](Hasher& into, Entry entry) {
        if (type.key != nullptr) {
            hashValue(into, *type.key, entry.key, walk, depth);
        }
        hashValue(into, *type.element, entry.value, walk, depth);
    };
    if (isScalar(type.kind)) {
        hasher.add(scalarBits(type, value, walk));
    } else if (type.kind == ValueKind::Record || type.kind == ValueKind::Tuple) {
        for (std::size_t index = 0; index < type.partCount; ++index) {
            hashValue(hasher, *type.parts[index].type, type.parts[index].in(value), walk, depth);
        }
    } else if (type.kind == ValueKind::String) {
        hasher.add(as<std::string>(value));
    } else if (type.kind == ValueKind::Variant) {
        const std::size_t index = type.alternative(value);
        hasher.add(index < type.partCount ? index : type.partCount);
        if (index < type.partCount) {
            hashValue(hasher, *type.parts[index].type, type.parts[index].in(value), walk, depth);
        }
    } else if (type.kind == ValueKind::Coded) {
        hashEncoded(hasher, type, value, walk, depth);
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
