#pragma once

#include "../../reflect/detail/type_description.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace gamekit::detail {

/// An optional whose value may itself be written as null has it in brackets, to tell `[null]` from `null`.
inline bool needsBrackets(const TypeDescription& optional) noexcept {
    return optional.element->kind == ValueKind::Optional || optional.element->kind == ValueKind::Id;
}

/// Whether every element and alternative that a reader might have to build has a default value.
inline bool partsHaveDefaults(const TypeDescription& whole) {
    std::vector<const TypeDescription*> types{&whole};
    const auto meet = [&](const TypeDescription* type) {
        if (type != nullptr && std::find(types.begin(), types.end(), type) == types.end()) {
            types.push_back(type);
        }
    };
    for (std::size_t next = 0; next < types.size(); ++next) {
        const TypeDescription& type = *types[next];
        if (type.clear != nullptr && type.add == nullptr) {
            return false;
        }
        meet(type.key);
        meet(type.element);
        for (std::size_t index = 0; index < type.partCount; ++index) {
            if (type.parts[index].open == nullptr) {
                return false;
            }
            meet(type.parts[index].type);
        }
    }
    return true;
}

} // namespace gamekit::detail
