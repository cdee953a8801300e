#pragma once

#include "../../core/detail/fail.hpp"
#include "encoded.hpp"
#include "type_description.hpp"
#include "value_order.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <cstring>
#include <string>

namespace gamekit::detail {

inline void assignValue(const TypeDescription& type, void* to, const void* from, const ValueWalk& walk,
                        std::size_t depth = 0);

inline void assignEntries(const TypeDescription& type, void* to, const void* from, const ValueWalk& walk,
                          std::size_t depth) {
    const Vector<Entry> entries = entriesOf(type, from, walk, depth);
    const Entry* next = entries.begin();
    if (type.kind == ValueKind::Array) {
        type.forEach(to, [&](Entry own) {
            assignValue(*type.element, const_cast<void*>(own.value), next++->value, walk, depth);
        });
        return;
    }
    const auto fill = [&](void* key, void* value) {
        if (type.key != nullptr) {
            assignValue(*type.key, key, next->key, walk, depth);
        }
        assignValue(*type.element, value, next->value, walk, depth);
        return true;
    };
    for (type.clear(to); next != entries.end(); ++next) {
        type.addEntry(to, fill);
    }
}

/// Copies all that the description covers, as writing a file and reading it would. The type's elements and
/// alternatives need default values. If it throws, `to` is valid but only partly written.
inline void assignValue(const TypeDescription& type, void* to, const void* from, const ValueWalk& walk,
                        std::size_t depth) {
    walk.requireDepth(depth++);
    if (type.kind == ValueKind::String) {
        *static_cast<std::string*>(to) = as<std::string>(from);
    } else if (type.kind == ValueKind::Coded) {
        if (std::string why; !Encoded{type, from}.decodeInto(to, why)) {
            fail<InvalidOperation>(walk.site, {why, "; it must decode what it encodes"});
        }
    } else if (type.element != nullptr) {
        assignEntries(type, to, from, walk, depth);
    } else if (isScalar(type.kind)) {
        std::memcpy(to, from, type.size);
    }
    for (std::size_t index = 0; index < type.partCount; ++index) {
        if (const PartDescription& part = type.parts[index];
            type.kind != ValueKind::Variant || type.alternative(from) == index) {
            assignValue(*part.type, part.open(to), part.in(from), walk, depth);
        }
    }
}

} // namespace gamekit::detail
