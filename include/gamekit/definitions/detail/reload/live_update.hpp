#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/wording.hpp"
#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/detail/follow_path.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "field_update.hpp"
#include "gained_value.hpp"
#include "value_changes.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Carries a reload's changes to live members. `plan` does all that can fail, on copies.
class LiveUpdate {
public:
    static constexpr const char* kOperation = "DefinitionFiles::load";

    LiveUpdate(const SchemaData& schema, const DefinitionLibrary& before, const DefinitionLibrary& after)
        : rules_{&rulesOf(schema.objects)}, finder_{schema, before, after} {}

    /// Returns why the World can't take the reload, or nothing.
    [[nodiscard]] std::string plan(World& world) {
        Storage& storage = WorldAccess::core(world).storage;
        storage.requireIdle({kOperation});
        if (world.hasPendingCommands()) {
            fail<InvalidOperation>({kOperation}, "commands are pending, and would bring old definitions and values; "
                                                 "call flush first, or settle if hooks defer more");
        }
        const auto lock = storage.lockForCallbacks();
        EntityId orphan;
        storage.ids().eachLive([&](std::uint32_t index) {
            const EntityId id = storage.ids().idAt(index);
            if (const Origin* const origin = WorldAccess::core(world).origins.find(storage.records[index].origin)) {
                orphan = !orphan && finder_.isDropped(*origin) ? id : orphan;
                stage(world, id, finder_.of(*origin));
            }
        });
        return !orphan ? ""
                       : join({"no file defines ", inQuotes(world.definitionOf(orphan)), " any more, but entity ",
                               toText(orphan),
                               " is one, and a save with it would not load; put it back, or dispose those first"});
    }

    /// If an assignment, an observer or a hook throws, the rest are made and the first exception is rethrown.
    void apply() {
        FirstError errors;
        for (const Staged& staged : staged_) {
            errors.run([&] {
                WorldCore& world = WorldAccess::core(*staged.world);
                const ValueChange& change = *staged.change;
                if (change.to) {
                    setEdge(world.storage, static_cast<const EdgeKeyBase&>(*change.entry->key), staged.id,
                            followPath(world, staged.id.index(), *change.to), staged.value.at(0));
                } else if (change.part == nullptr) {
                    writeValue(world.storage, kOperation, static_cast<const ComponentKeyBase&>(*change.entry->key),
                               staged.id, staged.value.at(0), true);
                } else if (void* const live = find(world, staged.id, change)) {
                    overwritePart(change.part->maker(), live, staged.value.at(0));
                }
            });
        }
        for (const GainedValue& gained : gained_) {
            errors.run([&] { gained.give(kOperation); });
        }
        errors.rethrow();
    }

private:
    struct Staged {
        World* world;
        EntityId id;
        const ValueChange* change;
        ValueArray value;
    };

    /// What the change is for, or null. A part's address is as liveAddress gives it.
    [[nodiscard]] void* find(const WorldCore& world, EntityId id, const ValueChange& change) const {
        if (change.part == nullptr) {
            const StoreRecord* const record = world.storage.stores.find(*change.entry->key);
            if (record == nullptr || !change.to) {
                return record != nullptr ? record->find(id) : nullptr;
            }
            const EdgeSet& edges = record->edges()->edges;
            const EntityId to = followPath(world, id.index(), *change.to);
            const EdgeEntry* const edge = to ? edges.lists().find(EdgeSide::From, id.index(), to.index()) : nullptr;
            return edge != nullptr ? edges.at(edge->cell) : nullptr;
        }
        void* found = nullptr;
        std::size_t count = 0;
        if (Entity* const entity = world.storage.ids().isAlive(id) ? world.objects.objectAt(id.index()) : nullptr) {
            eachPartOf(nodeOf(*entity), [&](PartIdentity identity, Part* part) {
                if (rules_->find(identity) == change.part && count++ == change.rank) {
                    found = liveAddress(*entity, part);
                }
            });
        }
        return count >= change.among ? found : nullptr; // if an effect has ended, the others can't be told apart
    }

    void stage(World& world, EntityId id, const MemberChanges& changes) {
        for (const Gain& gain : changes.gained) {
            if (GainedValue::isDue(kOperation, WorldAccess::core(world), id, gain)) {
                gained_.emplace_back(world, id, gain);
            }
        }
        for (const ValueChange& change : changes.changed) {
            if (const void* const live = find(WorldAccess::core(world), id, change)) {
                const SchemaEntry& entry = *change.entry;
                ValueArray copy;
                copy.reset(change.type(), 1);
                entry.maker->fields != nullptr ? copy.append(ValueCopy{*entry.maker, live}.get()) : copy.append(live);
                if (updateFields(change.description(), copy.at(0), change.before.get(), change.after.get(),
                                 {{kOperation, entry.key, id}})) {
                    staged_.push_back({&world, id, &change, std::move(copy)});
                }
            }
        }
    }

    const ObjectRules* rules_;
    ChangeFinder finder_;
    std::vector<Staged> staged_;
    std::vector<GainedValue> gained_;
};

} // namespace gamekit::detail
