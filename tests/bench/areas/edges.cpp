// Each member has edges to 5 others, scattered at random, in a World where a tenth have been disposed.
#include "harness/harness.hpp"
#include "harness/random.hpp"

#include <gamekit/gamekit.hpp>

#include <cstring>
#include <unordered_map>

namespace bench {
namespace {

using gamekit::EntityId;

constexpr int SAMPLES = 4;
constexpr std::size_t EDGES = 5;

constexpr gamekit::EdgeKey<std::uint64_t> LIKES{"likes"};

using Pair = std::pair<EntityId, EntityId>;

struct Society {
    explicit Society(std::size_t size) {
        schema.add(LIKES).registerStores(world);
        std::vector<EntityId> doomed;
        while (ids.size() < size) {
            (scramble(ids.size() + (doomed.size() << 32U)) % 10 == 0 ? doomed : ids).push_back(world.spawn());
        }
        for (const EntityId id : doomed) {
            world.disposeEntity(id);
        }
        for (std::size_t number = 0; number < size * EDGES; ++number) {
            const auto& [from, to] = pairs.emplace_back(ids[number % size], ids[scramble(number) % size]);
            world.setEdge(from, LIKES, to, to.index());
        }
    }

    gamekit::Schema schema;
    gamekit::World world;
    std::vector<EntityId> ids;
    std::vector<Pair> pairs;
};

template <bool InWorld>
Digest get(Meter& meter, std::size_t size) {
    Society society{size};
    const auto keyOf = [](Pair pair) { return (std::uint64_t{pair.first.index()} << 32U) | pair.second.index(); };
    std::unordered_map<std::uint64_t, std::uint64_t> map;
    for (const Pair& pair : society.pairs) {
        map[keyOf(pair)] = pair.second.index();
    }
    std::vector<Pair> asked;
    for (const std::size_t pick : randomPicks(society.pairs.size(), size)) {
        asked.push_back(society.pairs[pick]);
    }
    Digest sum = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(asked.size(), [&] {
            for (const Pair& pair : asked) {
                sum += InWorld ? *society.world.getEdge(pair.first, LIKES, pair.second) : map.find(keyOf(pair))->second;
            }
        });
    }
    return sum;
}

template <bool InWorld>
Digest walk(Meter& meter, std::size_t size) {
    Society society{size};
    std::vector<std::vector<std::pair<EntityId, std::uint64_t>>> lists(society.ids.back().index() + 1);
    for (const auto& [from, to] : society.pairs) {
        if (const std::pair edge{to, std::uint64_t{to.index()}}; std::ranges::count(lists[from.index()], edge) == 0) {
            lists[from.index()].push_back(edge);
        }
    }
    Digest sum = 0;
    const auto add = [](const auto& edges) {
        Digest own = 0;
        for (const auto [other, value] : edges) {
            own += other.index() + other.generation() + value;
        }
        return own;
    };
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(society.pairs.size(), [&] {
            for (const EntityId id : society.ids) {
                sum += InWorld ? add(society.world.edgesFrom(id, LIKES)) : add(lists[id.index()]);
            }
        });
    }
    return sum;
}

/// An edge comes or goes before each, so the lists are copied too.
template <bool Restores>
Digest copyState(Meter& meter, std::size_t size) {
    Society society{size};
    gamekit::Snapshot snapshot;
    society.schema.capture(society.world, snapshot);
    for (std::size_t sample = 0; sample < SAMPLES; ++sample) {
        society.world.removeEdge(society.pairs[sample].first, LIKES, society.pairs[sample].second);
        meter.time(society.pairs.size(), [&] {
            Restores ? society.schema.restore(society.world, snapshot)
                     : society.schema.capture(society.world, snapshot);
        });
    }
    return size;
}

/// Of two ids and a value for each edge.
Digest copyBytes(Meter& meter, std::size_t size) {
    const std::vector<char> from(size * EDGES * (sizeof(Pair) + sizeof(std::uint64_t)), 1);
    std::vector<char> to(from.size());
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(size * EDGES, [&] { std::memcpy(to.data(), from.data(), from.size()); });
    }
    return size * static_cast<std::size_t>(to.back());
}

/// Sets edges to and from everybody in a random order, and disposes their hub. Its rival has a hub for each five.
template <bool OneHub>
Digest hub(Meter& meter, std::size_t size) {
    gamekit::World world;
    world.registerEdges(LIKES);
    std::vector<EntityId> ids;
    std::vector<EntityId> hubs;
    for (std::size_t number = 0; number < size; ++number) {
        ids.push_back(world.spawn());
    }
    while (hubs.size() < (OneHub ? 1 : size / EDGES)) {
        hubs.push_back(world.spawn());
    }
    meter.time(2 * size, [&] {
        for (std::size_t number = 0; number < size; ++number) {
            world.setEdge(hubs[number % hubs.size()], LIKES, ids[scramble(number) % size]);
            world.setEdge(ids[scramble(number) % size], LIKES, hubs[number % hubs.size()]);
        }
        for (const EntityId id : hubs) {
            world.disposeEntity(id);
        }
    });
    return world.memberCount();
}

} // namespace

std::vector<Row> rows() {
    return {
        {"edges/get", {{"gamekit", get<true>}, {"map", get<false>}}, 2},
        {"edges/walk", {{"gamekit", walk<true>}, {"vectors", walk<false>}}, 2},
        {"edges/capture", {{"gamekit", copyState<false>}, {"memcpy", copyBytes}}, 2},
        {"edges/restore", {{"gamekit", copyState<true>}, {"memcpy", copyBytes}}, 2},
        {"edges/hub", {{"gamekit", hub<true>}, {"spread", hub<false>}}, 2},
    };
}

} // namespace bench
