#pragma once

#include "type_description.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY const TypeDescription& seenAs(const TypeDescription& type) noexcept {
    const TypeDescription* seen = &type;
    while (seen->codec != nullptr) {
        seen = seen->codec->type;
    }
    return *seen;
}

GAMEKIT_DETAIL_BODY Vector<const TypeDescription*> typesWithin(const TypeDescription& whole) {
    Vector<const TypeDescription*> types;
    const auto meet = [&](const TypeDescription* type) {
        for (const TypeDescription* known : types) {
            type = known == type ? nullptr : type;
        }
        if (type != nullptr) {
            types.push_back(type);
        }
    };
    meet(&whole);
    for (std::size_t next = 0; next < types.size(); ++next) {
        const TypeDescription& type = *types[next];
        meet(type.codec != nullptr ? type.codec->type : nullptr);
        meet(type.key);
        meet(type.element);
        for (std::size_t index = 0; index < type.partCount; ++index) {
            meet(type.parts[index].type);
        }
    }
    return types;
}

} // namespace gamekit::detail
