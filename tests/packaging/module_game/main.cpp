// Instantiates the library's templates from outside the module, where less is visible than after an #include.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <new>
#include <string>
#include <tuple>
#include <typeinfo>
#include <unordered_set>
#include <vector>

import gamekit;

using namespace gamekit;

std::size_t countMembers(const World& world);

struct Cargo {
    std::string name;
    std::vector<int> crates;
};

struct Horn {
    void onActivate(Entity& /*owner*/) const { std::puts("honk"); }
};

template <>
inline constexpr auto gamekit::fields<Cargo> = std::tuple{field("name", &Cargo::name), field("crates", &Cargo::crates)};

inline constexpr ComponentKey<Cargo> CARGO{"cargo"};
inline constexpr ComponentKey<float> FUEL{"fuel"};
inline constexpr ComponentKey<Horn> HORN{"horn"};
inline constexpr EventKey<int> DOCKED{"docked"};

int main() {
    World world;
    Schema schema;
    schema.add(CARGO).add(FUEL).ignore(HORN).registerStores(world);
    Definitions definitions;
    definitions.define("barge").set(FUEL, 3.0F);
    const EntityId barge = definitions.instantiate(world, "barge", with(CARGO, {"tea", {1, 2}}));
    world.resolve(barge)->addComponent(HORN);
    const ScopedSubscription docking = world.events().on(DOCKED, [](int pier) { std::printf("pier %d\n", pier); });
    world.events().publish(DOCKED, 4);

    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("simulate", [](World& w, float delta, std::uint64_t) {
        w.query(FUEL).each([&](float& fuel) { fuel -= delta; });
        w.deferSpawn(with(FUEL, 1.0F));
    });
    Snapshot before;
    Snapshot after;
    schema.capture(world, before);
    const std::uint64_t checksum = schema.checksum(world);
    schedule.run(world, 0.5F, 0);
    schema.capture(world, after);

    std::unordered_set<EntityId> seen;
    for (const auto [id, fuel] : world.query(FUEL)) {
        seen.insert(id);
        std::printf("fuel %g\n", static_cast<double>(fuel));
    }
    std::printf("%zu seen of %zu, %s\n", seen.size(), countMembers(world), diff(before, after) ? "changed" : "same");
    schema.restore(world, before);
    std::puts(schema.checksum(world) == checksum ? "rolled back" : "not rolled back");
    try {
        world.put(barge, FUEL, 1.0F);
    } catch (const DuplicateRegistration&) {
        std::puts("refused");
    }
}
