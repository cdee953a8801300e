#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "../text.hpp"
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
///
/// A member knows the name of its definition and no more, so which of its parent's children it once was is inferred:
/// by its rank if all of its kind are still there, and otherwise by its values. Where that leaves several roles, it
/// takes only the changes that they share.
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
            const ChangeFinder::Changes& changes = finder_.of(world.definitionOf(id));
            orphan = changes.dropped && !orphan ? id : orphan;
            if (!world.parentOf(id)) {
                stage(world, id, changes.own.changes);
            }
            planChildren(world, id, changes);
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
    using Role = ChangeFinder::Role;
    using SiblingRoles = ChangeFinder::SiblingRoles;

    static constexpr std::size_t kMostRolesCompared = 64; // which keeps the time linear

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

    void planChildren(World& world, EntityId parent, const ChangeFinder::Changes& changes) {
        std::map<std::string_view, std::vector<EntityId>> kinds;
        for (const EntityId child : world.childrenOf(parent)) {
            kinds[world.definitionOf(child)].push_back(child);
        }
        for (const auto& [definition, children] : kinds) {
            const Role& alone = finder_.of(definition).own;
            const auto found = changes.children.find(definition);
            const SiblingRoles* const siblings = found != changes.children.end() ? &found->second : nullptr;
            for (std::size_t rank = 0; rank < children.size(); ++rank) {
                if (siblings == nullptr || siblings->roles.size() == children.size()) {
                    stage(world, children[rank], siblings != nullptr ? siblings->roles[rank].changes : alone.changes);
                } else {
                    const bool someCameLater = children.size() > siblings->roles.size();
                    stage(world, children[rank],
                          infer(world, children[rank], *siblings, someCameLater ? &alone : nullptr));
                }
            }
        }
    }

    /// The changes that are shared by the roles with which the member has the most fields in common.
    static ValueChanges infer(World& world, EntityId id, const SiblingRoles& siblings, const Role* extra) {
        if (siblings.roles.size() > kMostRolesCompared) {
            ValueChanges changes = siblings.shared;
            keepShared(changes, extra != nullptr ? extra->changes : siblings.shared);
            return changes;
        }
        ValueChanges changes;
        std::size_t best = 0;
        const auto consider = [&](const Role& role) {
            std::size_t score = 1;
            for (const auto& [entry, before] : role.before) {
                const void* const live = valueOf(world, id, *entry);
                score += live != nullptr ? countEqualFields(*entry->description, live, before) : 0;
            }
            if (score > best) {
                best = score;
                changes = role.changes;
            } else if (score == best) {
                keepShared(changes, role.changes);
            }
        };
        for (const Role& role : siblings.roles) {
            consider(role);
        }
        if (extra != nullptr) {
            consider(*extra);
        }
        return changes;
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
