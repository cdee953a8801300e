// Trees by id, in families of 13: a root, 3 children and 9 grandchildren. The rival is as many flat members.
#include "harness/families.hpp"

namespace bench {
namespace {

constexpr int SAMPLES = 6;

constexpr auto COMPOSE = [](const Velocity& local, Position& global, const Position* above) {
    global = above != nullptr ? Position{above->x + local.x, above->y + local.y} : Position{local.x, local.y};
};

/// Which grandchild goes to which child before one pass. Half go to a parent that is ahead of them in id order.
std::vector<std::pair<std::size_t, std::size_t>> movesOf(std::size_t size, std::size_t percent, std::uint64_t seed) {
    std::vector<std::pair<std::size_t, std::size_t>> moves;
    for (std::size_t move = 0; move < size / FAMILY * FAMILY * percent / 100; ++move) {
        const std::uint64_t draw = scramble(scramble(seed) + move);
        moves.emplace_back((draw % (size / FAMILY) * FAMILY) + 2, (scramble(draw) % (size / FAMILY) * FAMILY) + 5);
    }
    return moves;
}

template <std::size_t Percent>
Digest topDown(Meter& meter, std::size_t size) {
    Gamekit library;
    const auto ids = spawnFamilies(library, size);
    const auto query = library.world.query(KEY<Velocity>, KEY<Position>).parent(KEY<Position>);
    for (std::uint64_t sample = 0; sample < 4 * SAMPLES; ++sample) {
        for (const auto& [child, parent] : movesOf(size, Percent, sample % 2)) {
            library.world.reparent(ids[child], ids[parent]);
        }
        meter.time(size, [&] { query.eachTopDown(COMPOSE); });
    }
    return digestOf<Position>(library);
}

/// Parents come first in the arrays. Keeping them so is left out of the time: one more pass mends the result.
template <std::size_t Percent>
Digest topDownArrays(Meter& meter, std::size_t size) {
    size = size / FAMILY * FAMILY;
    std::vector<Velocity> locals(size);
    std::vector<Position> globals(size);
    std::vector<std::int32_t> parents(size);
    for (std::size_t serial = 0; serial < size; ++serial) {
        locals[serial] = velocityOf(serial);
        parents[serial] = serial % FAMILY != 0 ? static_cast<std::int32_t>(parentSerialOf(serial)) : -1;
    }
    const auto pass = [&] {
        for (std::size_t i = 0; i < size; ++i) {
            COMPOSE(locals[i], globals[i], parents[i] >= 0 ? &globals[static_cast<std::size_t>(parents[i])] : nullptr);
        }
    };
    for (std::uint64_t sample = 0; sample < 4 * SAMPLES; ++sample) {
        for (const auto& [child, parent] : movesOf(size, Percent, sample % 2)) {
            parents[child] = static_cast<std::int32_t>(parent);
        }
        meter.time(size, pass);
    }
    pass();
    Digest digest = 0;
    for (const Position& global : globals) {
        digest += hashOf(global);
    }
    return digest;
}

template <bool Nested>
Digest buildAndDispose(Meter& meter, std::size_t size) {
    Gamekit library;
    std::vector<gamekit::EntityId> ids(size / FAMILY * FAMILY);
    for (int sample = 0; sample < 2; ++sample) {
        meter.time(size, [&] {
            for (std::size_t first = 0; first < ids.size(); first += FAMILY) {
                for (std::size_t place = 0; place < FAMILY; ++place) {
                    ids[first + place] = library.spawn(positionOf(first), velocityOf(place));
                    if (Nested && place != 0) {
                        library.world.reparent(ids[first + place], ids[first + PARENTS[place]]);
                    }
                }
            }
            for (std::size_t serial = 0; serial < ids.size(); serial += Nested ? FAMILY : 1) {
                library.dispose(ids[serial]);
            }
        });
    }
    return library.world.memberCount() + ids.back().index();
}

template <bool Nested>
Digest instantiateAndDispose(Meter& meter, std::size_t size) {
    Gamekit library;
    gamekit::Definitions definitions;
    definitions.define("leaf").set(KEY<Position>, {1, 2}).set(KEY<Velocity>, {3, 4});
    definitions.define("limb").extends("leaf").child("leaf").child("leaf").child("leaf");
    definitions.define("body").extends("leaf").child("limb").child("limb").child("limb");
    std::vector<gamekit::EntityId> ids(size / FAMILY * (Nested ? 1 : FAMILY));
    Digest most = 0;
    for (int sample = 0; sample < 2; ++sample) {
        meter.time(size, [&] {
            for (gamekit::EntityId& id : ids) {
                id = definitions.instantiate(library.world, Nested ? "body" : "leaf");
            }
            most = library.world.memberCount();
            for (const gamekit::EntityId id : ids) {
                library.dispose(id);
            }
        });
    }
    return most + library.world.memberCount();
}

enum class Step : std::uint8_t { Capture, Restore };

template <bool Nested, Step Timed>
Digest rollBack(Meter& meter, std::size_t size) {
    Gamekit library;
    static_cast<void>(Nested ? spawnFamilies(library, size) : spawnMovers(library, size / FAMILY * FAMILY));
    gamekit::Schema schema;
    schema.add(KEY<Position>).add(KEY<Velocity>);
    gamekit::Snapshot snapshot;
    Meter untimed;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        (Timed == Step::Capture ? meter : untimed).time(size, [&] { schema.capture(library.world, snapshot); });
        library.each<Position, Velocity>(MOVE);
        (Timed == Step::Restore ? meter : untimed).time(size, [&] { schema.restore(library.world, snapshot); });
    }
    return digestOf<Position, Velocity>(library);
}

} // namespace

std::vector<Row> rows() {
    using enum Step;
    return {
        {"families/top-down", {{"gamekit", topDown<0>}, {"arrays", topDownArrays<0>}}},
        {"families/top-down-moved", {{"gamekit", topDown<1>}, {"arrays", topDownArrays<1>}}},
        {"families/reparent", {{"gamekit", buildAndDispose<true>}, {"flat", buildAndDispose<false>}}},
        {"families/definition", {{"gamekit", instantiateAndDispose<true>}, {"flat", instantiateAndDispose<false>}}},
        {"families/capture", {{"gamekit", rollBack<true, Capture>}, {"flat", rollBack<false, Capture>}}},
        {"families/restore", {{"gamekit", rollBack<true, Restore>}, {"flat", rollBack<false, Restore>}}},
    };
}

} // namespace bench
