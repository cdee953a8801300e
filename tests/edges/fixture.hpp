#pragma once

#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace edges_fixture {

using namespace gamekit;

struct Opinion {
    int score = 0;
};

struct Letter {
    std::string text;
    EntityId about;
};

struct Knows {};

inline constexpr ComponentKey<int> AGE{"age"};
inline constexpr EdgeKey<Opinion> LIKES{"likes"};
inline constexpr EdgeKey<Letter> WROTE{"wrote"};
inline constexpr EdgeKey<Knows> KNOWS{"knows"};

inline constexpr const char* LONG_TEXT = "too long to lie within a string";

using Ids = std::vector<EntityId>;

template <class Range>
Ids othersOf(const Range& edges) {
    Ids ids;
    for (const auto edge : edges) {
        ids.push_back(edge.other);
    }
    return ids;
}

struct Village {
    Village() {
        schema.add(AGE).add(LIKES).add(WROTE).add(KNOWS).registerStores(world);
        ada = bear("ada");
        bo = bear("bo");
        cy = bear("cy");
    }
    Village(const Village&) = delete;
    Village& operator=(const Village&) = delete;
    ~Village() { CHECK(detail::validate(world).empty()); }

    EntityId bear(const char* name) {
        const EntityId id = world.spawn(with(AGE, 0));
        world.setSaveId(id, name);
        return id;
    }

    [[nodiscard]] Snapshot capture() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return snapshot;
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    Schema schema;
    World world;
    EntityId ada;
    EntityId bo;
    EntityId cy;
};

} // namespace edges_fixture
