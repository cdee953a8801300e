#pragma once

#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>
#include <gamekit/wire.hpp>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

/// A small game whose results depend on its objects, and on the order of their listeners.
namespace objects_fixture {

using namespace gamekit;

inline constexpr ComponentKey<int> HP{"hp"};
inline constexpr ContextKey<std::vector<int>> HEARD{"heard"};
inline constexpr ContextKey<int> WAKINGS{"wakings"};
inline constexpr ContextKey<int> TEAM{"team"};
inline constexpr EventKey<int> BLAST{"blast"};

inline void hear(const Entity& member, int mark) {
    World::of(member)->getRequiredContext(HEARD).push_back(mark);
}

struct Gun {
    int ammo = 0;
    EntityId target;
};

/// Hears the World's blasts while it is active.
struct Shield {
    void onActivate(Entity& owner) {
        ++wakings;
        listening = owner.events().listenTo(World::of(owner)->events(), BLAST, [this, &owner](int force) {
            charge -= force;
            hear(owner, mark);
        });
    }

    void onDeactivate(Entity& /*owner*/) const { listening.cancel(); }

    int mark = 0;
    int charge = 0;
    int wakings = 0;
    Subscription listening = {};
};

/// Hurts as it goes on, and more as it ends.
struct Poison {
    static inline int endings = 0;

    void onTick(Entity& owner, float /*delta*/) const { hurt(owner, dose); }

    void onDispose(Entity& owner) const {
        ++endings;
        hurt(owner, 10 * dose);
    }

    static void hurt(Entity& owner, int damage) {
        if (World* const world = World::of(owner); world != nullptr && world->has(owner, HP)) {
            *world->get(owner, HP) -= damage;
        }
    }

    int dose = 1;
};

class Ship : public Entity {
public:
    int mark = 0;
    int fuel = 100;
    Subscription listening;

protected:
    void onActivate() override {
        ++World::of(*this)->getRequiredContext(WAKINGS);
        --fuel;
        listening = World::of(*this)->events().on(BLAST, [this](int) { hear(*this, mark); });
    }

    void onDeactivate() override { listening.cancel(); }
};

inline constexpr ComponentKey<Gun> GUN{"gun"};
inline constexpr ComponentKey<Shield> SHIELD{"shield"};

} // namespace objects_fixture

template <>
inline constexpr auto gamekit::fields<objects_fixture::Shield> =
    std::tuple{field("mark", &objects_fixture::Shield::mark), field("charge", &objects_fixture::Shield::charge),
               field("wakings", &objects_fixture::Shield::wakings), transient(&objects_fixture::Shield::listening)};

template <>
inline constexpr auto gamekit::fields<objects_fixture::Ship> =
    std::tuple{field("mark", &objects_fixture::Ship::mark), field("fuel", &objects_fixture::Ship::fuel),
               transient(&objects_fixture::Ship::listening)};

namespace objects_fixture {

struct Game {
    Game() {
        schema.add(HP).add(GUN).add(SHIELD).add(HEARD).add(WAKINGS).add(TEAM);
        schema.addEffect<Poison>("poison").addClass<Ship>("ship").registerStores(world);
        world.setContext(HEARD, {});
        world.setContext(WAKINGS, 0);
    }

    /// With a save id, which is its mark.
    Ship& launch(int mark) {
        const auto ship = makeEntity<Ship>();
        ship->mark = mark;
        world.adoptEntity(ship);
        world.setSaveId(*ship, std::to_string(mark));
        world.put(*ship, HP, 100);
        ship->activate();
        return *ship;
    }

    [[nodiscard]] Ship& ship(int mark) {
        auto* const found = dynamic_cast<Ship*>(world.resolve(world.findBySaveId(std::to_string(mark))));
        REQUIRE(found != nullptr);
        return *found;
    }

    /// Who hears a blast, in order.
    std::vector<int> blast() {
        world.events().publish(BLAST, 1);
        return std::exchange(world.getRequiredContext(HEARD), {});
    }

    [[nodiscard]] Snapshot capture() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return snapshot;
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    Definitions definitions;
    Schema schema;
    World world;
    SaveFormat format{schema, 1, definitions};
    WireFormat wire{schema, definitions};
};

enum class Way { Restore, OtherWorld, Wire, Save };

/// Takes the state of one game to another, or to itself.
inline void carry(Way way, Game& from, Game& to) {
    Snapshot snapshot = from.capture();
    if (way == Way::Save) {
        to.format.load(to.world, from.format.save(from.world));
        return;
    }
    if (way == Way::Wire) {
        to.wire.setReceiver(to.world).decode(from.wire.encode(snapshot), snapshot);
    }
    for (const EntityPtr& member : to.world.entities()) {
        member->dispose();
    }
    const std::uint64_t expected = from.schema.checksum(from.capture());
    to.schema.restore(to.world, snapshot);
    CHECK(to.checksum() == (&from == &to ? to.schema.checksum(snapshot) : expected));
}

} // namespace objects_fixture
