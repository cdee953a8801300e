#pragma once

#include "type_description.hpp"

#include <cstddef>

namespace gamekit::detail {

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
