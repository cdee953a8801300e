#pragma once

// Builds objects' parts from values, and writes values over them.

#include "../../../core/detail/scratch.hpp"
#include "../../../entity/detail/local_parts.hpp"
#include "../../../entity/entity.hpp"
#include "../../../entity/make_entity.hpp"
#include "defined_value.hpp"
#include "part_maker.hpp"

#include <cstdint>
#include <memory>
#include <optional>

namespace gamekit::detail {

/// A value to move from.
class ValueCopy : Pinned {
public:
    ValueCopy(const CopyableType& type, const void* value) {
        type.copyConstruct(room_.reserve(type.size, type.alignment), value);
        room_.own(type.destroy);
    }

    /// The fields of a part that can't be copied.
    ValueCopy(const PartMaker& maker, const void* live) {
        maker.fields->read(room_.reserve(maker.type->size, maker.type->alignment), live);
        room_.own(maker.type->destroy);
    }

    [[nodiscard]] void* get() const noexcept { return room_.get(); }

private:
    Scratch room_;
};

/// Holds a value of a type without hooks, which so needs no code of its own.
struct BoxedPart final : Part {
    BoxedPart(const KeyBase& partKey, const ValueType& valueType, void* value) {
        key = &partKey;
        address = room.reserve(valueType.size, valueType.alignment);
        valueType.moveConstruct(address, value);
        room.own(valueType.destroy);
    }

    Scratch room;
};

/// Moves a value over another, which stays where it is.
inline void overwriteValue(const ValueType& type, void* live, void* value) {
    if (type.plain) {
        copyValueBytes(static_cast<std::byte*>(live), value, type.size);
    } else if (type.moveAssign != nullptr) {
        type.moveAssign(live, value);
    } else {
        [&]() noexcept { // there would be no value left to destroy
            type.destroy(live);
            type.moveConstruct(live, value);
        }();
    }
}

/// What FieldAccess calls `live`. A null part stands for the class.
inline void* liveAddress(Entity& entity, Part* part) noexcept {
    return part != nullptr ? part->address : &entity;
}

/// Moves from `value`. A part that can't be copied keeps its own transient members, unless it is asked not to.
inline void overwritePart(const PartMaker& maker, void* live, void* value, bool withTransients = false) {
    maker.fields != nullptr ? maker.fields->write(live, value, withTransients)
                            : overwriteValue(*maker.type, live, value);
}

/// A local component or a context. It moves from `value`.
inline Owned<Part> makeKeyedPart(const PartMaker& maker, const KeyBase& key, void* value) {
    if (maker.makeLocal == nullptr) {
        return makeOwned<BoxedPart>(key, *maker.type, value);
    }
    Owned<Part> part = maker.makeLocal(key, value);
    if (maker.fields != nullptr) {
        overwritePart(maker, part->address, value);
    }
    return part;
}

/// With 0, it lasts. Null stands for any other part.
inline void writeTicks(Effect* effect, std::uint32_t ticks) noexcept {
    if (effect != nullptr) {
        effect->remainingTicks = ticks != 0 ? std::optional{ticks} : std::nullopt;
    }
}

/// Moves from `value`.
inline std::shared_ptr<Effect> makeEffectPart(const PartMaker& maker, void* value, std::uint32_t ticks) {
    std::shared_ptr<Effect> effect = maker.makeEffect(value);
    if (maker.fields != nullptr) {
        overwritePart(maker, effect->address, value);
    }
    writeTicks(effect.get(), ticks);
    return effect;
}

/// An object of the class among the parts that are `wanted(identity)`, or a plain one.
template <class Predicate>
EntityPtr makeDefinedObject(const PartList& parts, Predicate wanted) {
    for (const DefinedPart& part : parts) {
        if (part.identity.role == PartRole::Class && wanted(part.identity)) {
            return part.maker->makeObject();
        }
    }
    return makeEntity();
}

/// Gives a new object the parts that are `wanted(identity)`, with `idOf(path)` for each reference. No hook runs.
template <class Predicate, class IdOf>
void giveDefinedParts(Entity& entity, const PartList& parts, Predicate wanted, IdOf idOf) {
    for (const DefinedPart& part : parts) {
        const PartRole role = part.identity.role;
        if (!part.value.value || !wanted(part.identity) ||
            (role == PartRole::Class && nodeOf(entity).type != part.identity.address)) {
            continue;
        }
        const ValueCopy copy{*part.maker->type, part.value.value.get()};
        writeReferences(part.value, copy.get(), idOf);
        const EntityExtras* const extras = nodeOf(entity).extras.get();
        if (role == PartRole::Class) {
            overwritePart(*part.maker, &entity, copy.get());
        } else if (role == PartRole::Effect) {
            const std::shared_ptr<Effect> effect = makeEffectPart(*part.maker, copy.get(), part.ticks);
            effect->isGiven = false;
            LocalParts::insert(entity, effect, nextBirth());
        } else if (void* const own = extras != nullptr ? extras->components.addressOf(*part.value.key) : nullptr) {
            overwritePart(*part.maker, own, copy.get()); // the class's constructor has added it
        } else {
            LocalParts::insert(entity, role, makeKeyedPart(*part.maker, *part.value.key, copy.get()));
        }
    }
}

} // namespace gamekit::detail
