#pragma once

#include "../../../core/detail/owned.hpp"
#include "../../../core/keys.hpp"
#include "../../../entity/detail/part_identity.hpp"
#include "../../../fwd.hpp"
#include "../stores/copyable_type.hpp"

#include <cstddef>
#include <memory>

namespace gamekit::detail {

struct Effect;
struct Part;
struct TypeDescription;

/// For a part that can't be copied, as a class never can. `live` is a class's Entity, or else the part's address.
struct FieldAccess {
    const TypeDescription* layout; // of the part itself
    void* (*find)(void* live) noexcept;
    void (*read)(void* place, const void* live);
    void (*write)(void* live, void* value, bool withTransients); // moves from `value`
    void (*readDefault)(void* place);
    bool (*isLeftUnwritten)(std::size_t start, std::size_t end); // by the default constructor
    bool isPolymorphic;
};

/// How a part of an object is copied out of it and built again. What is kept is its *value*: a copy of it, or of just
/// its fields.
struct PartMaker {
    const CopyableType* type;            // of the value
    const FieldAccess* fields = nullptr; // null where the value is a copy

    // At most one is set, and none for a copyable type without hooks. They move from a copy, and otherwise ignore it.
    Owned<Part> (*makeLocal)(const KeyBase& key, void* value) = nullptr;
    std::shared_ptr<Effect> (*makeEffect)(void* value) = nullptr;
    EntityPtr (*makeObject)() = nullptr;
};

} // namespace gamekit::detail
