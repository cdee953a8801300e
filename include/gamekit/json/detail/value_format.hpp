#pragma once

#include "../../reflect/detail/type_description.hpp"

#include <cstddef>

namespace gamekit::detail {

/// An optional whose value may itself be written as null has it in brackets, to tell `[null]` from `null`.
inline bool needsBrackets(const TypeDescription& optional) noexcept {
    const ValueKind held = seenAs(*optional.element).kind;
    return held == ValueKind::Optional || held == ValueKind::Id;
}

/// Whether every element and alternative that a reader might have to build has a default value.
inline bool partsHaveDefaults(const TypeDescription& whole) {
    for (const TypeDescription* type : typesWithin(whole)) {
        if (type->clear != nullptr && type->add == nullptr) {
            return false;
        }
        for (std::size_t index = 0; index < type->partCount; ++index) {
            if (type->parts[index].open == nullptr) {
                return false;
            }
        }
    }
    return true;
}

} // namespace gamekit::detail
