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

template <int Fields>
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
        if constexpr (Fields == 4) {
            world.query(POS, VEL).each([](Pair& pos, const Pair& vel) {
                pos.x += vel.x * 0.5F;
                pos.y += vel.y * 0.5F;
            });
        } else if constexpr (Fields == 2) {
            world.query(POS, VEL).each([](Pair& pos, const Pair& vel) { pos.y += vel.y * 0.5F; });
        } else {
            world.query(POS).each([](Pair& pos) { pos.y += 0.5F; });
        }
    });
    return schema.checksum(world);
}

template <int Fields>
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
    const mods::Query query{world, Fields != 1 ? mods::Keys{&pos, &vel} : mods::Keys{&pos}};
    meter.timeRepeatedly(size, [&] {
        if constexpr (Fields == 4) {
            query.each(
                [](float& x, float& y, float dx, float dy) {
                    x += dx * 0.5F;
                    y += dy * 0.5F;
                },
                posX, posY, velX, velY);
        } else if constexpr (Fields == 2) {
            query.each([](float& y, float dy) { y += dy * 0.5F; }, posY, velY);
        } else {
            query.each([](float& y) { y += 0.5F; }, posY);
        }
    });
    return schema.checksum(world);
}

} // namespace

std::vector<Row> rows() {
    return {
        {"mods/one-field", {{"gamekit", atRunTime<1>}, {"typed", typed<1>}}},
        {"mods/two-fields", {{"gamekit", atRunTime<2>}, {"typed", typed<2>}}},
        {"mods/four-fields", {{"gamekit", atRunTime<4>}, {"typed", typed<4>}}},
    };
}

} // namespace bench
