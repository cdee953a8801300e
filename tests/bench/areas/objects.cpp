// Snapshots of objects that each have a class, two local components and an effect, beside a loop that copies the same
// values through pointers. Some members have died and others been born, so the objects lie as they do in a game.
#include "harness/harness.hpp"

#include <gamekit/gamekit.hpp>

#include <cstdint>
#include <vector>

namespace bench {

class Ship : public gamekit::Entity {
public:
    int fuel = 0;
    float heading = 0;
};

} // namespace bench

template <>
inline constexpr auto gamekit::fields<bench::Ship> =
    std::tuple{field("fuel", &bench::Ship::fuel), field("heading", &bench::Ship::heading)};

namespace bench {
namespace {

struct Gun {
    int ammo;
    float heat;
};

struct Brain {
    gamekit::EntityId target;
    int mood;
};

struct Poison {
    void onActivate(gamekit::Entity& /*owner*/) { *address = this; }

    Poison** address;
    int dose;
};

constexpr gamekit::ComponentKey<Gun> GUN{"gun"};
constexpr gamekit::ComponentKey<Brain> BRAIN{"brain"};

struct Fleet {
    struct Pointers {
        Ship* ship;
        Gun* gun;
        Brain* brain;
        Poison* poison;
    };

    explicit Fleet(std::size_t size) : pointers(size) {
        schema.add(GUN).add(BRAIN).addEffect<Poison>("poison").addClass<Ship>("ship").registerStores(world);
        for (std::size_t number = 0; number < size; ++number) {
            launch(number);
        }
        for (std::size_t number = 0; number < size; number += 10) {
            pointers[number].ship->dispose();
        }
        for (std::size_t number = 0; number < size; number += 10) {
            launch(number);
        }
    }

    void launch(std::size_t number) {
        const auto ship = gamekit::makeEntity<Ship>();
        const int mark = static_cast<int>(number);
        world.adoptEntity(ship);
        ship->fuel = mark;
        pointers[number] = {ship.get(), &ship->addComponent(GUN, {mark, 0}), &ship->addComponent(BRAIN, {{}, mark}),
                            nullptr};
        ship->addEffect(Poison{&pointers[number].poison, mark}, 100);
    }

    void poisonAgain(std::size_t number) {
        Ship& ship = *pointers[number].ship;
        const int dose = pointers[number].poison->dose;
        ship.effects().remove(ship.effects().list().front());
        ship.addEffect(Poison{&pointers[number].poison, dose}, 100);
    }

    void play() const {
        for (const Pointers& each : pointers) {
            ++each.ship->fuel;
            ++each.gun->ammo;
            ++each.brain->mood;
            ++each.poison->dose;
        }
    }

    [[nodiscard]] Digest digest() const {
        Digest sum = 0;
        for (const Pointers& each : pointers) {
            sum += static_cast<Digest>(each.ship->fuel + each.gun->ammo + each.brain->mood + each.poison->dose);
        }
        return sum;
    }

    std::vector<Pointers> pointers;
    gamekit::Schema schema;
    gamekit::World world;
};

struct WithSchema : Fleet {
    using Fleet::Fleet;

    void capture() { schema.capture(world, snapshot); }
    void restore() { schema.restore(world, snapshot); }

    gamekit::Snapshot snapshot;
};

struct ByHand : Fleet {
    using Fleet::Fleet;

    struct Values {
        int fuel;
        float heading;
        Gun gun;
        Brain brain;
        Poison poison;
    };

    void capture() {
        saved.resize(pointers.size());
        Values* next = saved.data();
        for (const Pointers& each : pointers) {
            *next++ = {each.ship->fuel, each.ship->heading, *each.gun, *each.brain, *each.poison};
        }
    }

    void restore() {
        const Values* next = saved.data();
        for (const Pointers& each : pointers) {
            each.ship->fuel = next->fuel;
            each.ship->heading = next->heading;
            *each.gun = next->gun;
            *each.brain = next->brain;
            *each.poison = next++->poison;
        }
    }

    std::vector<Values> saved;
};

/// `Replaced` is how many in a hundred get another effect before each sample.
template <class Game, bool Restoring, std::size_t Replaced = 0>
Digest rollBack(Meter& meter, std::size_t size) {
    Game game{size};
    game.capture();
    for (int sample = 0; sample < 20; ++sample) {
        game.play();
        for (std::size_t number = 0; number < size * Replaced / 100; ++number) {
            game.poisonAgain(((number * 7919) + (static_cast<std::size_t>(sample) * 31)) % size);
        }
        meter.time(size, [&] { Restoring ? game.restore() : game.capture(); });
    }
    game.play();
    game.restore();
    return game.digest();
}

} // namespace

std::vector<Row> rows() {
    return {
        {"objects/capture", {{"gamekit", rollBack<WithSchema, false>}, {"by-hand", rollBack<ByHand, false>}}, 3},
        {"objects/capture-changed",
         {{"gamekit", rollBack<WithSchema, false, 5>}, {"by-hand", rollBack<ByHand, false, 5>}},
         3},
        {"objects/restore", {{"gamekit", rollBack<WithSchema, true>}, {"by-hand", rollBack<ByHand, true>}}, 3},
    };
}

} // namespace bench
