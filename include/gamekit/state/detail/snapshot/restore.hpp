#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../ignored_components.hpp"
#include "../schema_data.hpp"
#include "snapshot_data.hpp"
#include "tree_restorer.hpp"
#include "turnover.hpp"
#include "value_restorer.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Returns a World to a snapshot. All that can fail comes before the first change. The World keeps one between
/// restores, so that a warm one allocates nothing.
class Restorer {
public:
    static inline char cacheKey = 0;

    void run(const SchemaData& schema, WorldCore& world, const SnapshotData& snapshot) {
        world_ = &world;
        snapshot_ = &snapshot;
        source_ = world.lifetime.isWatchedBy(snapshot.source) ? Source::Own : Source::Foreign;
        const auto reading = snapshot.readers.enter();
        const auto lock = world.storage.lockForCallbacks();
        // A deferred spawn would take an id, and so change the future that is to be replayed.
        const auto dropping = world.storage.guard.dropCommandsExcept({});
        const ScopeExit finish{[this] { clear(); }};
        prepare();
        world.commands.discard();

        FirstError errors;
        const auto keeping = world.storage.guard.dropCommandsExcept(schema.ignored);
        const auto suspended = world.storage.relations.suspendCascades();
        trees_.removeDoomed(errors);
        eachKey(&ValueRestorer::removeExtras, errors);
        world.commands.skipCommandsForTheDead();
        switchOver();
        trees_.mirror(errors);
        eachKey(&ValueRestorer::write, errors);
        if (source_ == Source::Foreign) {
            eachKey(&ValueRestorer::dropDeadTargets, errors);
        }
        giveIgnored(schema, &IgnoredComponents::give, errors);
        trees_.attach(errors);
        eachKey(&ValueRestorer::announce, errors);
        giveIgnored(schema, &IgnoredComponents::announce, errors);
        trees_.dressAndActivate(errors);
        world.commands.applyKept(errors);
        errors.rethrow();
    }

private:
    void prepare() {
        Storage& storage = world_->storage;
        snapshot_->ids.prepareRestore(storage, source_, shapeMap_);
        snapshot_->records.prepareRestore(storage, world_->origins, source_, origins_);
        snapshot_->hierarchy.prepareRestore(storage);
        turnover_.find(storage, *snapshot_, source_);
        values_.resize(snapshot_->columns.size());
        for (std::size_t position = 0; position < values_.size(); ++position) {
            values_[position].prepare(*world_, *snapshot_, snapshot_->columns[position], turnover_, shapeMap_);
        }
        trees_.prepare(*world_, *snapshot_, source_, turnover_);
    }

    /// Takes over the sections that are plain data. Runs no users' code.
    void switchOver() noexcept {
        Storage& storage = world_->storage;
        snapshot_->ids.restore(storage, shapeMap_);
        snapshot_->records.restore(storage, world_->origins, source_, origins_, turnover_.returning());
        snapshot_->hierarchy.restore(storage, source_);
        storage.saveIds = snapshot_->saveIds;
    }

    void eachKey(void (ValueRestorer::*step)(FirstError&), FirstError& errors) {
        for (ValueRestorer& restorer : values_) {
            (restorer.*step)(errors);
        }
    }

    void giveIgnored(const SchemaData& schema, void (IgnoredComponents::*step)(std::uint32_t, FirstError&) const,
                     FirstError& errors) {
        if (!schema.ignored.empty() && !snapshot_->records.origins().empty()) {
            const IgnoredComponents ignored{schema, *world_};
            turnover_.returning().each([&](std::uint32_t index) { (ignored.*step)(index, errors); });
        }
    }

    void clear() noexcept {
        for (ValueRestorer& restorer : values_) {
            restorer.clear();
        }
        origins_.clear();
        world_->objects.dropSpares();
    }

    WorldCore* world_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    Source source_ = Source::Foreign;
    Vector<std::uint32_t> shapeMap_;
    Vector<OriginPin> origins_;
    Turnover turnover_;
    TreeRestorer trees_;
    Vector<ValueRestorer> values_;
};

inline void requireRestorable(const Site& site, const SchemaData& schema, const Storage& storage,
                              const SnapshotData& snapshot) {
    storage.requireIdle(site);
    storage.requireOpen(site);
    snapshot.requireCaptured(site.operation);
    schema.requireMatch(site.operation, storage.stores);
    snapshot.requireOf(site.operation, schema);
    if (snapshot.ids.liveCount() > storage.capacity.most()) {
        fail<CapacityExceeded>(site, {"the snapshot's ", toText(snapshot.ids.liveCount()),
                                      " members exceed the World's capacity; call resize first"});
    }
}

inline void restore(const char* operation, const SchemaData& schema, WorldCore& world, const SnapshotData& snapshot) {
    requireRestorable({operation}, schema, world.storage, snapshot);
    world.caches.obtain<Restorer>().run(schema, world, snapshot);
}

} // namespace gamekit::detail
