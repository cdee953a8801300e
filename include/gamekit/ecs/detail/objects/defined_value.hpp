#pragma once

#include "../../../core/detail/keyed_list.hpp"
#include "../../../core/detail/shared_callback.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../core/keys.hpp"
#include "../stores/copyable_type.hpp"
#include "part_maker.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// The path that stands for a definition's own member. Any other is names of children, joined by slashes.
inline constexpr std::string_view kRootPath = ".";

/// Another member of the same instance, as seen from the member that refers to it.
struct MemberPath {
    std::string names;
    bool fromParent = false; // it was written in the parent's definition, among this child's overrides
};

/// Takes the first name off a path. False if that was the last.
inline bool takeName(std::string_view& path, std::string_view& name) noexcept {
    name = path.substr(0, path.find('/'));
    const bool more = name.size() != path.size();
    path.remove_prefix(name.size() + (more ? 1U : 0U));
    return more;
}

/// References within a value: `write` takes a copy of the value, and an id for each target.
struct Binding {
    Vector<MemberPath> targets;
    SharedCallback<void*, const EntityId*> write;
};

/// A component's value, or a relation's target as an EntityId.
struct DefinedValue {
    [[nodiscard]] const KeyBase* identity() const noexcept { return key; }

    const KeyBase* key = nullptr;
    const CopyableType* type = nullptr;
    std::shared_ptr<const void> value;               // not fit for a World until its bindings are written
    std::shared_ptr<const Vector<Binding>> bindings; // null for none
    bool amends = false;                             // it adds bindings to an earlier value, if there is one
};

/// Writes `idOf(target)` for each reference in `copy`, which is a copy of the defined value.
template <class IdOf>
void writeReferences(const DefinedValue& defined, void* copy, IdOf idOf) {
    for (std::size_t number = 0; defined.bindings && number < defined.bindings->size(); ++number) {
        const Binding& binding = (*defined.bindings)[number];
        Vector<EntityId> ids;
        for (const MemberPath& target : binding.targets) {
            ids.push_back(idOf(target));
        }
        binding.write(copy, ids.data());
    }
}

using ValueList = KeyedList<DefinedValue, const KeyBase*>;

/// A class, a local component or an effect that a definition gives.
struct DefinedPart {
    PartIdentity identity;
    const PartMaker* maker;
    DefinedValue value;
    std::uint32_t ticks = 0; // of an effect; 0 if it lasts
};

using PartList = Vector<DefinedPart>;

} // namespace gamekit::detail
