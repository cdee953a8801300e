#pragma once

#include "../../../ecs/detail/links/relating.hpp"
#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/detail/follow_path.hpp"
#include "../../../state/detail/kept_values.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "../../../values/detail/scalars.hpp"

#include <cstdint>

namespace gamekit::detail {

/// A component that a reload adds to a definition.
struct Gain {
    DefinedValue value;
    const PartMaker* local = nullptr; // null for a store's
};

/// A live member's copy of a Gain. Making it changes nothing.
class GainedValue {
public:
    /// False if the game has given the member that component already, or a load has kept one for it.
    static bool isDue(const char* operation, const WorldCore& world, EntityId id, const Gain& gain) {
        const KeyBase& key = *gain.value.key;
        const StoreRecord* const record = world.storage.stores.find(kKeptOfMember);
        if (const void* const kept = record != nullptr ? record->find(id) : nullptr) {
            for (const KeptValue& value : as<KeptValues>(kept)) {
                if (value.name == key.label() && value.kind == (gain.local != nullptr ? "local" : "component")) {
                    return false;
                }
            }
        }
        if (gain.local == nullptr) {
            return !world.storage.stores.require(operation, key, id).has(id);
        }
        Entity* const entity = world.objects.objectAt(id.index());
        return entity == nullptr || !nodeOf(*entity).extras || nodeOf(*entity).extras->components.find(key) == nullptr;
    }

    GainedValue(World& world, EntityId id, const Gain& gain) : world_{&world}, id_{id}, gain_{&gain} {
        const WorldCore& core = WorldAccess::core(world);
        const auto originAt = [&](std::uint32_t index) {
            return index != kNoIndex ? core.origins.find(core.storage.records[index].origin) : nullptr;
        };
        const Origin* const parent = originAt(core.storage.hierarchy.parentOf(id.index()));
        const bool isMoved = parent == nullptr || parent->name != originAt(id.index())->role.parent;
        value_.reset(*gain.value.type, 1);
        value_.append(gain.value.value.get());
        writeReferences(gain.value, value_.at(0), [&](const MemberPath& path) {
            return path.fromParent && isMoved ? EntityId{} : followPath(core, id.index(), path);
        });
    }

    /// Observers and hooks run, and those of an earlier one may have changed anything.
    void give(const char* operation) const {
        WorldCore& core = WorldAccess::core(*world_);
        if (!core.storage.ids().isAlive(id_) || !isDue(operation, core, id_, *gain_)) {
            return;
        }
        const auto& key = static_cast<const ComponentKeyBase&>(*gain_->value.key);
        if (gain_->local != nullptr) {
            LocalParts::exchangeComponent({operation, &key, id_}, *world_->resolve(id_),
                                          makeKeyedPart(*gain_->local, key, value_.at(0)), {});
        } else if (core.storage.stores.find(key)->relation() == nullptr) {
            writeValue(core.storage, operation, key, id_, value_.at(0), false);
        } else if (const auto target = readAs<EntityId>(value_.at(0)); core.storage.ids().isAlive(target)) {
            relate(core.storage, static_cast<const RelationKey&>(key), id_, target);
        }
    }

private:
    World* world_;
    EntityId id_;
    const Gain* gain_;
    ValueArray value_;
};

} // namespace gamekit::detail
