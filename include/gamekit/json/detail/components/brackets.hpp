#pragma once

#include "../../../values/detail/type_description.hpp"

namespace gamekit::detail {

/// An optional whose value may itself be written as null has it in brackets, to tell `[null]` from `null`.
inline bool needsBrackets(const TypeDescription& optional) noexcept {
    const ValueKind held = seenAs(*optional.element).kind;
    return held == ValueKind::Optional || held == ValueKind::Id;
}

} // namespace gamekit::detail
