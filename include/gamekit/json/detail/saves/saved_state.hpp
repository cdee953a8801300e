#pragma once

#include "../../../ecs/detail/world_core.hpp"
#include "../../../state/detail/objects/object_capturer.hpp"
#include "../../../state/detail/snapshot/snapshot_data.hpp"
#include "saved_places.hpp"

#include <cstdint>
#include <functional>

namespace gamekit::detail {

/// What a save is written from: a World, or a snapshot.
class SavedState : Pinned {
public:
    /// Gives a member's value, or null. For a context it takes a null id, and for an edge key it gives the EdgeSet.
    using Finder = std::function<const void*(EntityId)>;

    /// Takes the objects of the members that have places.
    SavedState(const char* operation, const SchemaData& schema, const WorldCore& world, const SavedPlaces& places)
        : world_{&world} {
        ObjectCapturer{}.capture(operation, schema, world, borrowed_, ObjectCapturer::Values::Borrowed, [&](auto add) {
            for (std::uint32_t ref = 1; ref <= places.size(); ++ref) {
                if (Entity* const entity = world.objects.objectAt(places[ref].index)) {
                    add(*entity);
                }
            }
        });
    }

    explicit SavedState(const SnapshotData& snapshot) noexcept : snapshot_{&snapshot} {}

    [[nodiscard]] const CapturedObjects& objects() const noexcept {
        return world_ != nullptr ? borrowed_ : snapshot_->objects;
    }

    [[nodiscard]] const Origin* origin(std::uint32_t number) const noexcept {
        return world_ != nullptr ? world_->origins.find(number) : snapshot_->records.find(number);
    }

    [[nodiscard]] Finder finderFor(const SchemaEntry& entry) const {
        if (entry.edges != nullptr) {
            const EdgeSet* const edges =
                world_ != nullptr ? &edgeStoreOf(world_->storage, entry).edges : snapshot_->edges.find(*entry.key);
            return [edges](EntityId id) {
                return (edges->lists().sourcesIn(id.index() / kWordSize) & bitOf(id.index())) != 0 ? edges : nullptr;
            };
        }
        if (world_ == nullptr) {
            return [column = snapshot_->find(*entry.key)](EntityId id) { return column->find(id.index()); };
        }
        if (entry.isContext()) {
            return [value = world_->contexts.addressOf(*entry.key)](EntityId) { return value; };
        }
        return [record = world_->storage.stores.find(*entry.key)](EntityId id) { return record->find(id); };
    }

private:
    const WorldCore* world_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    CapturedObjects borrowed_;
};

/// Gives an empty Storage a snapshot's members, without their values. Their origins keep the snapshot's numbers.
inline void unpackMembers(const SnapshotData& snapshot, Storage& storage) {
    storage.ids().reserveFor(snapshot.ids.state(), snapshot.ids.blockCount(), snapshot.ids.shapeCount() + 1);
    snapshot.records.preparePages(storage, Source::Foreign);
    snapshot.hierarchy.prepareRestore(storage, Source::Foreign);
    snapshot.records.pages().restore(storage.records.pages(), Source::Foreign);
    snapshot.hierarchy.restore(storage, Source::Foreign);
    snapshot.ids.restore(storage.ids(), Source::Foreign, {});
    snapshot.activity.eachWord([&](std::uint32_t number, Activity::Bits bits) {
        eachBitOf(bits.inactive, number, [&](std::uint32_t index) {
            storage.activity.set(index, false, false);
            storage.activity.setSwitchedOff(index, (bits.switchedOff & bitOf(index)) != 0);
        });
    });
    storage.saveIds = snapshot.saveIds;
}

} // namespace gamekit::detail
