#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../schema_data.hpp"
#include "restore_members.hpp"
#include "restore_values.hpp"
#include "snapshot_data.hpp"

#include <memory>

namespace gamekit::detail {

/// Kept by the World between restores, so that a warm one allocates nothing.
struct RestoreScratch {
    MemberRestorer members;
    Vector<ValueRestorer> values;
};

inline void requireRestorable(const SchemaData& schema, const Members& members, const SnapshotData& snapshot) {
    const Site site{"Schema::restore"};
    members.requireIdle(site);
    members.requireOpen(site);
    snapshot.requireCaptured(site.operation);
    schema.requireMatch(site.operation, members.stores);
    const char* const otherKeys = "the snapshot was captured with other keys; use the Schema that captured it";
    for (const CapturedValues& column : snapshot.columns) {
        if (schema.find(*column.entry.key) == nullptr) {
            fail<InvalidOperation>({site.operation, column.entry.key}, otherKeys);
        }
    }
    if (schema.entries.size() != snapshot.columns.size()) {
        fail<InvalidOperation>(site, otherKeys);
    }
    if (snapshot.ids.liveCount > members.capacity()) {
        fail<CapacityExceeded>(site, {"the snapshot's ", toText(snapshot.ids.liveCount),
                                      " members exceed the World's capacity; call resize first"});
    }
}

inline void restore(const SchemaData& schema, WorldCore& world, const SnapshotData& snapshot) {
    requireRestorable(schema, world.members, snapshot);
    const auto reading = snapshot.readers.enter();
    if (!world.restoreScratch) {
        world.restoreScratch = makeShared<RestoreScratch>();
    }
    MemberRestorer& members = world.restoreScratch->members;
    Vector<ValueRestorer>& values = world.restoreScratch->values;
    const auto lock = world.members.lockForCallbacks();
    // A deferred spawn would take an id, and so change the future that is to be replayed.
    world.commands.setDropping(true);
    const ScopeExit finish{[&] {
        members.clear();
        for (ValueRestorer& restorer : values) {
            restorer.clear();
        }
        world.commands.setDropping(false);
    }};

    members.prepare(world, snapshot);
    values.resize(snapshot.columns.size());
    for (std::size_t position = 0; position < values.size(); ++position) {
        values[position].prepare(world, snapshot, snapshot.columns[position], members.shapes());
    }

    FirstError errors;
    const auto eachKey = [&](void (ValueRestorer::*step)(FirstError&)) {
        for (ValueRestorer& restorer : values) {
            (restorer.*step)(errors);
        }
    };
    world.commands.discard();
    members.removeDoomed(errors);
    eachKey(&ValueRestorer::removeExtras);
    members.switchOver();
    eachKey(&ValueRestorer::write);
    members.relink(errors);
    eachKey(&ValueRestorer::announce);
    members.dressAndActivate(errors);
    errors.rethrow();
}

} // namespace gamekit::detail
