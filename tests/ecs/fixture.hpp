#pragma once

#include "support/awkward_types.hpp"
#include "support/catch.hpp"
#include "support/map_store.hpp"
#include "support/recorder.hpp"
#include "support/refusal.hpp"

#include <gamekit/gamekit.hpp>

#include <initializer_list>
#include <string>
#include <vector>

#define ANY_STORE_KIND GENERATE(StoreKind::Paged, StoreKind::Pooled, StoreKind::Custom)

namespace ecs_fixture {

using namespace gamekit;
using namespace support;

using Ids = std::vector<EntityId>;
using Words = std::initializer_list<std::string>;

inline constexpr ComponentKey<int> HEALTH{"health"};
inline constexpr ComponentKey<int> ARMOUR{"armour"};
inline constexpr ComponentKey<std::string> NAME{"name"};
inline constexpr ComponentKey<int> UNREGISTERED{"unregistered"};
inline constexpr ComponentKey<OnDestroy> WILL{"will"};
inline constexpr ComponentKey<Recorder> RECORDER{"recorder"};

inline std::string text(EntityId id) {
    return std::to_string(id.index()) + "v" + std::to_string(id.generation());
}

inline void checkMentions(const std::string& message, Words words) {
    CHECK(!message.empty());
    for (const std::string& word : words) {
        CHECK_THAT(message, ContainsSubstring(word));
    }
}

/// Checks that `call` throws `Expected`, with each of `words` in its message.
template <class Expected, class Call>
void throws(Words words, Call call) {
    checkMentions(messageOf<Expected>([&] { static_cast<void>(call()); }), words);
}

template <class AnyQuery>
Ids idsOf(const AnyQuery& query) {
    Ids ids;
    query.each([&](EntityId id, auto&&...) { ids.push_back(id); });
    return ids;
}

/// A World with stores of one kind for HEALTH, ARMOUR, NAME and WILL.
struct Scene {
    explicit Scene(StoreKind storeKind = StoreKind::Paged, WorldOptions options = {})
        : kind{storeKind}, world{factory, options} {
        add(HEALTH);
        add(ARMOUR);
        add(NAME);
        add(WILL);
    }

    template <class T>
    IComponentStore<T>& add(const ComponentKey<T>& key) {
        return registerAs(kind, world, factory, key);
    }

    /// A root member that logs its hooks from now on.
    EntityPtr recording(const std::string& name) {
        EntityPtr entity = makeRecording(log, name);
        world.adoptEntity(entity);
        log.take();
        return entity;
    }

    EntityPtr memberUnder(const EntityPtr& parent) {
        EntityPtr child = world.createEntity();
        child->reparent(parent);
        return child;
    }

    EntityId staleId() {
        const EntityId id = world.spawn(with(HEALTH, 0));
        world.disposeEntity(id);
        return id;
    }

    Ids rootIds() {
        Ids ids;
        for (const EntityPtr& root : world.entities()) {
            ids.push_back(world.idOf(root));
        }
        return ids;
    }

    /// The members, their links and their values as text.
    std::string state() {
        std::string result = std::to_string(world.memberCount()) + "/" + std::to_string(world.entityCount());
        for (const ComponentKey<int>* key : {&HEALTH, &ARMOUR}) {
            for (const auto [id, value] : world.query(*key)) {
                result += " " + text(id) + "." + std::string{key->label()} + "=" + std::to_string(value);
            }
        }
        for (const auto [id, name] : world.query(NAME)) {
            result += " " + text(id) + ".name=" + name;
        }
        for (const EntityPtr& root : world.entities()) {
            result += tree(*root);
        }
        return result;
    }

    std::string tree(Entity& top) {
        std::string result = " (" + (world.owns(top) ? text(world.idOf(top)) : "unowned");
        result += top.state() == EntityState::Active ? "" : " inactive";
        for (Entity& child : top.children()) {
            result += tree(child);
        }
        return result + ")";
    }

    /// Like `throws`, and checks that the World is as it was and that no hook ran.
    template <class Expected, class Call>
    void refuses(Words words, Call call) {
        const std::string before = state();
        log.take();
        throws<Expected>(words, call);
        checkUnchanged(before);
    }

    /// Checks that the pending batch is rejected, changes nothing, and is gone.
    void rejectsBatch(Words words) {
        const std::string before = state();
        refuses<BatchConflict>(words, [&] { world.flush(); });
        world.flush();
        checkUnchanged(before);
    }

    void checkUnchanged(const std::string& before) {
        CHECK(state() == before);
        CHECK(log.take().empty());
    }

    Log log;
    StoreKind kind;
    MapStoreFactory factory;
    World world;
};

} // namespace ecs_fixture
