#pragma once

#include <support/catch.hpp>
#include <support/coded_types.hpp>
#include <support/every_kind.hpp>
#include <support/refusal.hpp>

#include <gamekit/reflection.hpp>

#include <string>
#include <vector>

namespace reflection_fixture {

using namespace gamekit;
using namespace gamekit::reflection;
using namespace support;

struct Secret {
    const char* word = nullptr;
};

inline constexpr ComponentKey<Plate> HULL{"hull"};
inline constexpr ComponentKey<EveryKind> ALL{"all"};
inline constexpr ComponentKey<Worker> WORKER{"worker"};
inline constexpr ComponentKey<Packed> PACKED{"packed"};
inline constexpr ComponentKey<Leash> LEASH{"leash"};
inline constexpr ComponentKey<Secret> SECRET{"secret"};
inline constexpr ComponentKey<Plate> LAMP{"lamp"};
inline constexpr ContextKey<Span> MATCH{"match"};
inline constexpr RelationKey OWNED_BY{"ownedBy"};

struct Scene {
    Scene() {
        schema.add(HULL).add(ALL).add(WORKER).add(PACKED).add(LEASH).add(SECRET).add(OWNED_BY).add(MATCH);
        schema.registerStores(world);
        world.setContext(MATCH, {1, 2});
        ship = world.spawn(with(HULL, {7}), with(ALL, {}), with(WORKER, {}), with(PACKED, {}));
        hero = world.spawn(with(HULL, {3}));
    }

    EveryKind& all() { return world.getRequired(ship, ALL); }

    Snapshot capture() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return snapshot;
    }

    Schema schema;
    World world;
    Reflector reflector{world, schema};
    EntityId ship;
    EntityId hero;
};

inline std::string pathsOf(const std::vector<Value>& values) {
    std::string paths;
    for (const Value& value : values) {
        paths += (paths.empty() ? "" : " ") + value.path();
    }
    return paths;
}

} // namespace reflection_fixture
