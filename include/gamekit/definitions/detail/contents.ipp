#pragma once

#include "contents.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::shared_ptr<const Vector<Binding>> onlyBinding(Binding binding) {
    const auto bindings = makeShared<Vector<Binding>>();
    bindings->push_back(std::move(binding));
    return bindings;
}

GAMEKIT_DETAIL_BODY void overlay(ValueList& values, const DefinedValue& value) {
    DefinedValue* const existing = values.find(value.key);
    if (existing == nullptr) {
        values.append(value);
    } else if (!value.amends) {
        *existing = value;
    } else {
        const auto all = makeShared<Vector<Binding>>(existing->bindings ? *existing->bindings : Vector<Binding>{});
        for (const Binding& binding : *value.bindings) {
            all->push_back(binding);
        }
        existing->bindings = all;
    }
}

GAMEKIT_DETAIL_BODY void overlay(Holdings& holdings, const Holdings& above) {
    for (const DefinedValue& value : above.values) {
        overlay(holdings.values, value);
    }
    for (const DefinedPart& part : above.parts) {
        overlay(holdings.parts, part);
    }
}

GAMEKIT_DETAIL_BODY void overlay(PartList& parts, const DefinedPart& part) {
    const PartRole role = part.identity.role;
    for (std::size_t position = 0; role != PartRole::Effect && position < parts.size(); ++position) {
        if (DefinedPart& existing = parts[position];
            existing.identity == part.identity || (role == PartRole::Class && existing.identity.role == role)) {
            if (part.value.value || existing.identity != part.identity) { // code gives a class no values
                existing = part;
            }
            return;
        }
    }
    parts.push_back(part);
}

GAMEKIT_DETAIL_BODY void overlay(ChildList& children, DefinedChild child) {
    DefinedChild* const existing = children.find(child.name);
    if (existing == nullptr) {
        children.append(std::move(child));
    } else if (!child.definition.empty()) {
        child.replaced = true;
        *existing = std::move(child);
    } else {
        Holdings overrides = existing->overrides;
        overlay(overrides, child.overrides);
        existing->overrides = std::move(overrides);
        existing->removed = existing->removed || child.removed;
    }
}

} // namespace gamekit::detail
