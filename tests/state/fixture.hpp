#pragma once

#include "support/awkward_types.hpp"
#include "support/catch.hpp"
#include "support/map_store.hpp"
#include "support/recorder.hpp"
#include "support/refusal.hpp"

#include <gamekit/gamekit.hpp>

#include <functional>
#include <initializer_list>
#include <string>
#include <tuple>
#include <vector>

#define ANY_STORE_KIND GENERATE(StoreKind::Paged, StoreKind::Pooled, StoreKind::Custom)

namespace state_fixture {

struct Pos {
    float x = 0;
    float y = 0;
};

} // namespace state_fixture

template <>
inline constexpr auto gamekit::fields<state_fixture::Pos> =
    std::tuple{field("x", &state_fixture::Pos::x), field("y", &state_fixture::Pos::y)};

namespace state_fixture {

using namespace gamekit;
using namespace support;

using Ids = std::vector<EntityId>;

inline constexpr ComponentKey<Pos> POS{"pos"};
inline constexpr ComponentKey<int> HEALTH{"health"};
inline constexpr ComponentKey<int> ARMOUR{"armour"};
inline constexpr ComponentKey<std::string> NAME{"name"};
inline constexpr ComponentKey<EntityId> TARGET{"target"};
inline constexpr ComponentKey<int> SPRITE{"sprite"}; // ignored
inline constexpr ComponentKey<int> EXTRA{"extra"};   // has no store at first
inline constexpr ComponentKey<Recorder> RECORDER{"recorder"};
inline constexpr ContextKey<int> SCORE{"score"};
inline constexpr ContextKey<std::string> LEVEL{"level"};
inline constexpr ContextKey<int> VOLUME{"volume"}; // ignored

inline std::string text(EntityId id) {
    return std::to_string(id.index()) + "v" + std::to_string(id.generation());
}

/// Checks that `call` throws `Expected`, with each of `words` in its message.
template <class Expected>
void throws(std::initializer_list<std::string> words, const std::function<void()>& call) {
    const std::string message = messageOf<Expected>([&] { call(); });
    CHECK(!message.empty());
    for (const std::string& word : words) {
        CHECK_THAT(message, ContainsSubstring(word));
    }
}

enum class Registration { Forwards, Backwards };

/// A World with stores of one kind, and its Schema.
struct Scene {
    explicit Scene(StoreKind storeKind = StoreKind::Paged, Registration order = Registration::Forwards)
        : kind{storeKind} {
        schema.ignore(VOLUME).ignoreObjects();
        if (order == Registration::Forwards) {
            addStores(POS, HEALTH, ARMOUR, NAME, TARGET, SPRITE);
            schema.add(POS).add(HEALTH).add(ARMOUR).add(NAME).add(TARGET).add(SCORE).add(LEVEL).ignore(SPRITE);
        } else {
            addStores(SPRITE, TARGET, NAME, ARMOUR, HEALTH, POS);
            schema.ignore(SPRITE).add(LEVEL).add(SCORE).add(TARGET).add(NAME).add(ARMOUR).add(HEALTH).add(POS);
        }
    }

    template <class... T>
    void addStores(const ComponentKey<T>&... keys) {
        (registerAs(kind, world, factory, keys), ...);
    }

    [[nodiscard]] Snapshot capture() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return snapshot;
    }

    void restore(const Snapshot& snapshot) { schema.restore(world, snapshot); }
    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    EntityId spawn(int health) { return world.spawn(with(HEALTH, health)); }
    Entity& object(EntityId id) { return *world.resolve(id); }

    EntityId spawnUnder(EntityId parent, int health) {
        const EntityId id = spawn(health);
        object(id).reparent(object(parent));
        return id;
    }

    /// Makes a member log its hooks from now on.
    EntityPtr record(EntityId id, const std::string& name) {
        object(id).addComponent(RECORDER, log, name);
        log.take();
        return object(id).share();
    }

    /// Logs "+value" and "-value" as the store gains and loses values.
    void observe(const ComponentKey<int>& key) {
        world.onAdded(key, [this](EntityId, int& value) { log.add("+" + std::to_string(value)); });
        world.onRemoved(key, [this](EntityId, int& value) { log.add("-" + std::to_string(value)); });
    }

    /// The counts, and the Schema's values in visit order. This builds no objects.
    std::string values() {
        std::string all = std::to_string(world.memberCount()) + "/" + std::to_string(world.entityCount());
        for (const ComponentKey<int>* key : {&HEALTH, &ARMOUR}) {
            all.append(" ").append(key->label()).append(std::to_string(world.storeRequired(*key).size()));
            for (const auto [id, value] : world.query(*key)) {
                all += " " + text(id) + "=" + std::to_string(value);
            }
        }
        for (const auto [id, pos] : world.query(POS)) {
            all += " " + text(id) + "@" + std::to_string(pos.x) + "," + std::to_string(pos.y);
        }
        for (const auto [id, name] : world.query(NAME)) {
            all += " " + text(id) + ":" + name;
        }
        all += world.getContext(SCORE) != nullptr ? " score=" + std::to_string(*world.getContext(SCORE)) : "";
        return all + (world.getContext(LEVEL) != nullptr ? " level=" + *world.getContext(LEVEL) : "");
    }

    /// The roots in order, by health, with children in brackets and "z" if inactive: "1(2 3) 4z". Unowned is "?".
    std::string trees() {
        std::string all;
        for (const EntityPtr& root : world.entities()) {
            all += (all.empty() ? "" : " ") + tree(*root);
        }
        return all;
    }

    std::string tree(Entity& top) {
        const int* const health = world.get(top, HEALTH);
        std::string below;
        for (Entity& child : top.children()) {
            below += (below.empty() ? "" : " ") + tree(child);
        }
        return (health != nullptr ? std::to_string(*health) : "?") + (top.state() == EntityState::Active ? "" : "z") +
               (below.empty() ? "" : "(" + below + ")");
    }

    /// Like `throws`, and checks that the values and the next ids are as they were and that no hook ran.
    template <class Expected>
    void refuses(std::initializer_list<std::string> words, const std::function<void()>& call) {
        const std::string before = values();
        const std::uint64_t sum = checksum();
        log.take();
        throws<Expected>(words, call);
        CHECK(values() == before);
        CHECK(checksum() == sum);
        CHECK(log.take().empty());
    }

    Log log;
    StoreKind kind;
    MapStoreFactory factory;
    Schema schema;
    Definitions definitions;
    World world{factory};
};

} // namespace state_fixture
