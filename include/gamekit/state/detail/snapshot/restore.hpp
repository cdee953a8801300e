#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../ecs/world.hpp"
#include "../ignored_components.hpp"
#include "../objects/detached_children.hpp"
#include "../objects/object_restorer.hpp"
#include "../schema_data.hpp"
#include "key_restorers.hpp"
#include "latest_pages.hpp"
#include "snapshot_data.hpp"
#include "tree_restorer.hpp"
#include "turnover.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::detail {

/// Returns a World to a snapshot. All that can fail comes before the first change. The World keeps one between
/// restores, so that a warm one allocates nothing.
class Restorer {
public:
    static inline char cacheKey = 0;

    /// Returns why an external refused its bytes, or nothing.
    std::string run(const char* operation, const SchemaData& schema, World& whole, const SnapshotData& snapshot) {
        WorldCore& world = WorldAccess::core(whole);
        world_ = &world;
        snapshot_ = &snapshot;
        source_ = world.lifetime.isWatchedBy(snapshot.source) ? Source::Own : Source::Foreign;
        const auto reading = snapshot.readers.enter();
        const auto lock = world.storage.lockForCallbacks();
        // A deferred spawn would take an id, and so change the future that is to be replayed.
        const auto dropping = world.storage.guard.dropCommandsExcept({});
        objects_.begin(operation, world, snapshot, source_);
        const Withdrawal withdrawing = objects_.mender.withdrawEffects();
        const ScopeExit finish{[this] { clear(); }};
        prepare();
        withLatestPages(schema, world, [&](LatestPages* latest) {
            if (latest != nullptr && source_ == Source::Own) {
                latest->shareWith(snapshot, world.storage);
            }
        });

        world.commands.discard();
        FirstError errors;
        const auto keeping = world.storage.guard.dropCommandsExcept(schema.ignored);
        const auto suspended = world.storage.relations.suspendCascades();
        const std::uint64_t atStart = callbacksRun;
        objects_.leave(errors);
        trees_.removeDoomed(errors);
        values_.each(&ValueRestorer::removeExtras, errors);
        world.commands.skipCommandsForTheDead();

        switchOver();
        trees_.mirrorActivity();
        objects_.install(errors);
        trees_.mirrorObjects(errors);
        edges_.write(world.storage, snapshot.edges);
        values_.each(&ValueRestorer::write, errors);
        values_.settleVersions(callbacksRun != atStart, errors);
        if (source_ == Source::Foreign) {
            values_.each(&ValueRestorer::dropDeadTargets, errors);
        }
        objects_.putBack(errors);
        if (callbacksRun != atStart && source_ == Source::Own) {
            objects_.rewrite(errors);
        }
        giveIgnored(schema, &IgnoredComponents::give, errors);

        const std::uint64_t inPlace = callbacksRun;
        trees_.attach(errors);
        values_.each(&ValueRestorer::announce, errors);
        giveIgnored(schema, &IgnoredComponents::announce, errors);
        objects_.catchUp(errors);
        trees_.dressAndActivate(errors);
        restoreDetached(world, snapshot.objects, errors);
        world.commands.applyKept(errors);
        if (callbacksRun != atStart || objects_.hasTouchedAny()) {
            objects_.settle([&, seen = inPlace]() mutable { rewriteIfCalledBack(seen, errors); }, errors);
        }
        std::string problem = loadExternals(schema, whole, snapshot.externals, errors);
        world.commands.applyKept(errors);
        errors.rethrow();
        return problem;
    }

private:
    void prepare() {
        Storage& storage = world_->storage;
        snapshot_->ids.prepareRestore(storage, source_, shapeMap_);
        snapshot_->records.prepareRestore(storage, world_->origins, source_, origins_);
        snapshot_->hierarchy.prepareRestore(storage, source_);
        turnover_.find(storage, *snapshot_, source_);
        values_.prepare(*world_, *snapshot_, source_, turnover_, shapeMap_);
        edges_.prepare(storage, snapshot_->edges, turnover_.doomed());
        objects_.prepare(turnover_);
        trees_.prepare(*world_, *snapshot_, source_, turnover_, objects_.newcomers());
    }

    /// Takes over the sections that are plain data. Runs no users' code.
    void switchOver() noexcept {
        Storage& storage = world_->storage;

        snapshot_->records.restore(storage, world_->origins, source_, origins_, turnover_.returning());
        snapshot_->hierarchy.restore(storage, source_);
        snapshot_->ids.restore(storage.ids(), source_, shapeMap_);
        storage.saveIds = snapshot_->saveIds;
    }

    void rewriteIfCalledBack(std::uint64_t& seen, FirstError& errors) {
        if (std::exchange(seen, callbacksRun) != callbacksRun) {
            values_.each(&ValueRestorer::rewrite, errors);
            values_.settleVersions(true, errors);
            EdgeRestorer::rewrite(world_->storage, snapshot_->edges, errors);
            world_->storage.saveIds = snapshot_->saveIds;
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
        values_.clear();
        edges_.clear();
        objects_.clear();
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
    EdgeRestorer edges_;
    ObjectRestorer objects_;
    KeyRestorers values_;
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

/// Returns why an external refused its bytes, or nothing.
[[nodiscard]] inline std::string restore(const char* operation, const SchemaData& schema, World& world,
                                         const SnapshotData& snapshot) {
    WorldCore& core = WorldAccess::core(world);
    requireRestorable({operation}, schema, core.storage, snapshot);
    return core.caches.obtain<Restorer>().run(operation, schema, world, snapshot);
}

} // namespace gamekit::detail
