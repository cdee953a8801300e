#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/wording.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "field_update.hpp"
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
        : finder_{schema, before, after} {}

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

    /// If an assignment throws, the rest are made and the first exception is rethrown.
    void apply() {
        FirstError errors;
        for (const Staged& staged : staged_) {
            errors.run([&] {
                writeValue(WorldAccess::core(*staged.world).storage, kOperation, *staged.key, staged.id,
                           staged.value.at(0), true);
            });
        }
        errors.rethrow();
    }

private:
    struct Staged {
        World* world;
        EntityId id;
        const ComponentKeyBase* key;
        ValueArray value;
    };

    static const void* valueOf(World& world, EntityId id, const SchemaEntry& entry) {
        const StoreRecord* const record = WorldAccess::core(world).storage.stores.find(*entry.key);
        return record != nullptr ? record->find(id) : nullptr;
    }

    void stage(World& world, EntityId id, const ValueChanges& changes) {
        for (const auto& [entry, before, after] : changes) {
            if (const void* const live = valueOf(world, id, *entry)) {
                ValueArray copy;
                copy.reset(*entry->type, 1);
                copy.append(live);
                if (updateFields(*entry->description, copy.at(0), before, after, {{kOperation, entry->key, id}})) {
                    staged_.push_back({&world, id, static_cast<const ComponentKeyBase*>(entry->key), std::move(copy)});
                }
            }
        }
    }

    ChangeFinder finder_;
    std::vector<Staged> staged_;
};

} // namespace gamekit::detail
