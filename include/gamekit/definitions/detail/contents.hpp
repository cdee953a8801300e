#pragma once

#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/entity_id.hpp"
#include "../../core/keys.hpp"
#include "../../ecs/detail/objects/defined_value.hpp"
#include "../../ecs/detail/stores/copyable_type.hpp"
#include "../../fwd.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

inline constexpr const char* kChildNameRule = R"(a child's name can't be empty or ".", or have a "/"; choose another)";

inline bool isChildName(std::string_view name) noexcept {
    return !name.empty() && name != kRootPath && name.find('/') == std::string_view::npos;
}

struct WholeValue {
    EntityId& operator()(EntityId& id) const noexcept { return id; }
};

/// Picks an id out of a value: a pointer to a member, or a function.
template <class Field, class Value>
concept IdFieldOf = std::is_same_v<std::invoke_result_t<const Field&, Value&>, EntityId&>;

template <class T>
DefinedValue defineValue(const ComponentKeyBase& key, T& value) {
    static_assert(std::is_copy_constructible_v<T>, "a definition's values must be copyable; add this one in dress");
    return {&key, &kCopyableType<T>, makeShared<T>(std::move(value)), {}};
}

/// A spawn drops a relation whose target is null. It is a template so that only users of relations compile it.
template <class Key>
DefinedValue defineNoTarget(const Key& relation) {
    return {&relation, &kCopyableType<EntityId>, makeShared<EntityId>(), {}};
}

std::shared_ptr<const Vector<Binding>> onlyBinding(Binding binding);

/// Replaces or amends the value of the same key, or appends.
void overlay(ValueList& values, const DefinedValue& value);

/// A class replaces any other, and a local component that of the same key. An effect is appended.
void overlay(PartList& parts, const DefinedPart& part);

/// What one member is given: values in stores, and the parts of its object.
struct Holdings {
    [[nodiscard]] bool empty() const noexcept { return values.empty() && parts.empty(); }

    ValueList values;
    PartList parts = {};
};

void overlay(Holdings& holdings, const Holdings& above);

/// A child, or a change to a named one.
struct DefinedChild {
    [[nodiscard]] std::string_view identity() const noexcept { return name; }

    std::string name;       // empty for none
    std::string definition; // empty for a change
    Holdings overrides;
    bool removed = false;  // it keeps its place, so that references to it are null and not mistakes
    bool replaced = false; // likewise for references into the child that it took the place of
    bool inPatch = false;
};

using ChildList = KeyedList<DefinedChild, std::string_view>;

/// Replaces or changes the child of the same name, or appends.
void overlay(ChildList& children, DefinedChild child);

/// What a file or the code says of one definition.
struct Contents : Holdings {
    ChildList children;
};

/// What a later file changes in a definition. It takes away first, and then its contents lie over the rest.
struct Patch : Contents {
    Vector<const KeyBase*> removedKeys;
    Vector<PartIdentity> removedParts;
    Vector<std::string> removedUnnamed; // the definitions of those children
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "contents.ipp"
#endif
