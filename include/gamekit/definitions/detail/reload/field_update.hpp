#pragma once

#include "../../../values/detail/encoded.hpp"
#include "../../../values/detail/type_description.hpp"
#include "../../../values/detail/value_assign.hpp"
#include "../../../values/detail/value_ids.hpp"
#include "../../../values/detail/value_order.hpp"
#include "placeholders.hpp"

#include <cstddef>
#include <string>

namespace gamekit::detail {

/// Whether the parts of a value count as fields of their own. An array of numbers, such as a colour, is one field.
inline bool hasSeparateFields(const TypeDescription& type) noexcept {
    const TypeDescription& seen = seenAs(type);
    return seen.kind == ValueKind::Record || seen.kind == ValueKind::Tuple ||
           (seen.kind == ValueKind::Array && hasSeparateFields(*seen.element));
}

/// The fields of a record or a tuple, or the elements of an array.
inline Vector<Entry> separateFieldsOf(const TypeDescription& type, const void* value) {
    Vector<Entry> parts;
    if (type.element != nullptr) {
        type.forEach(value, [&](Entry entry) { parts.push_back(entry); });
    }
    for (std::size_t index = 0; index < type.partCount; ++index) {
        parts.push_back({nullptr, type.parts[index].in(value)});
    }
    return parts;
}

inline const TypeDescription& typeOfField(const TypeDescription& whole, std::size_t index) noexcept {
    return whole.element != nullptr ? *whole.element : *whole.parts[index].type;
}

inline bool holdsPlaceholder(const TypeDescription& type, void* value, const ValueWalk& walk) {
    bool found = false;
    const auto look = [&](EntityId id) {
        found = found || isPlaceholder(id);
        return id;
    };
    return remapIds(type, value, look, walk) && found;
}

/// Gives each field of `live` that equals the one in `before` its value in `after`, unless that holds a reference.
/// Returns whether any changed.
inline bool updateFields(const TypeDescription& type, void* live, const void* before, const void* after,
                         const ValueWalk& walk) {
    if (!hasSeparateFields(type)) {
        if (compareValues(type, before, after, walk) == 0 || compareValues(type, live, before, walk) != 0) {
            return false;
        }
        assignValue(type, live, after, walk);
        if (holdsPlaceholder(type, live, walk)) {
            assignValue(type, live, before, walk);
            return false;
        }
        return true;
    }
    if (type.kind == ValueKind::Coded) { // a codec may refuse a mixture of old and new, and then the old stays
        Encoded own{type, live};
        std::string why;
        return updateFields(own.type(), own.get(), Encoded{type, before}.get(), Encoded{type, after}.get(), walk) &&
               own.decodeInto(live, why);
    }
    const Vector<Entry> lives = separateFieldsOf(type, live);
    const Vector<Entry> befores = separateFieldsOf(type, before);
    const Vector<Entry> afters = separateFieldsOf(type, after);
    bool changed = false;
    for (std::size_t index = 0; index < lives.size(); ++index) {
        changed = updateFields(typeOfField(type, index), const_cast<void*>(lives[index].value), befores[index].value,
                               afters[index].value, walk) ||
                  changed;
    }
    return changed;
}

} // namespace gamekit::detail
