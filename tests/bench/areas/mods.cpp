// A pass over components that are defined at run time, against the typed query of the same structs.
#include "harness/harness.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/mods.hpp>

namespace bench {
namespace {

namespace mods = gamekit::mods;

struct Pair {
    float x = 1;
    float y = 2;
};

constexpr gamekit::ComponentKey<Pair> POS{"pos"};
constexpr gamekit::ComponentKey<Pair> VEL{"vel"};

template <bool FourFields>
Digest typed(Meter& meter, std::size_t size) {
    gamekit::Schema schema;
    gamekit::World world;
    schema.add(POS).add(VEL).registerStores(world);
    for (std::size_t number = 0; number < size; ++number) {
        const gamekit::EntityId id = world.spawn();
        world.put(id, POS, {});
        world.put(id, VEL, {});
    }
    meter.timeRepeatedly(size, [&] {
        if constexpr (FourFields) {
            world.query(POS, VEL).each([](Pair& pos, const Pair& vel) {
                pos.x += vel.x * 0.5F;
                pos.y += vel.y * 0.5F;
            });
        } else {
            world.query(POS).each([](Pair& pos) { pos.y += 0.5F; });
        }
    });
    return schema.checksum(world);
}

template <bool FourFields>
Digest atRunTime(Meter& meter, std::size_t size) {
    gamekit::Schema schema;
    gamekit::World world;
    const mods::Component& pos = mods::define(schema, "pos", {{"x", 1.0F}, {"y", 2.0F}});
    const mods::Component& vel = mods::define(schema, "vel", {{"x", 1.0F}, {"y", 2.0F}});
    schema.registerStores(world);
    for (std::size_t number = 0; number < size; ++number) {
        const gamekit::EntityId id = world.spawn();
        mods::Value{pos}.put(world, id);
        mods::Value{vel}.put(world, id);
    }
    const mods::Field<float> posX{schema, "pos", "x"};
    const mods::Field<float> posY{schema, "pos", "y"};
    const mods::Field<const float> velX{schema, "vel", "x"};
    const mods::Field<const float> velY{schema, "vel", "y"};
    const mods::Query query{world, FourFields ? mods::Keys{&pos, &vel} : mods::Keys{&pos}};
    meter.timeRepeatedly(size, [&] {
        if constexpr (FourFields) {
            query.each(
                [](float& x, float& y, float dx, float dy) {
                    x += dx * 0.5F;
                    y += dy * 0.5F;
                },
                posX, posY, velX, velY);
        } else {
            query.each([](float& y) { y += 0.5F; }, posY);
        }
    });
    return schema.checksum(world);
}

} // namespace

std::vector<Row> rows() {
    return {
        {"mods/one-field", {{"gamekit", atRunTime<false>}, {"typed", typed<false>}}},
        {"mods/four-fields", {{"gamekit", atRunTime<true>}, {"typed", typed<true>}}},
    };
}

} // namespace bench
