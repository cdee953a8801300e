// Cloning a member with two 8-byte components, alone or with children, against instantiating the same.
#include "harness/with_gamekit.hpp"

namespace bench {
namespace {

constexpr Position START{1, 2};
constexpr Velocity SPEED{3, 4};

enum class Copy { ByCloning, ByInstantiating };

template <Copy How, std::size_t Children>
Digest copyFamilies(Meter& meter, std::size_t size) {
    Gamekit library;
    gamekit::Schema schema;
    schema.add(KEY<Position>).add(KEY<Velocity>);
    gamekit::Definitions definitions;
    definitions.define("turret").set(KEY<Position>, START).set(KEY<Velocity>, SPEED);
    gamekit::Definition ship = definitions.define("ship").extends("turret");
    for (std::size_t child = 0; child != Children; ++child) {
        ship.child("turret");
    }
    const gamekit::EntityId original = definitions.instantiate(library.world, "ship");
    meter.time(size, [&] {
        for (std::size_t made = 0; made < size; made += 1 + Children) {
            How == Copy::ByCloning ? schema.clone(library.world, original)
                                   : definitions.instantiate(library.world, "ship");
        }
    });
    return digestOf<Position, Velocity>(library);
}

} // namespace

std::vector<Row> rows() {
    return {
        {"clones/single",
         {{"gamekit", copyFamilies<Copy::ByCloning, 0>}, {"instantiate", copyFamilies<Copy::ByInstantiating, 0>}}},
        {"clones/family",
         {{"gamekit", copyFamilies<Copy::ByCloning, 4>}, {"instantiate", copyFamilies<Copy::ByInstantiating, 4>}}},
    };
}

} // namespace bench
