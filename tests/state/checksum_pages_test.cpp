#include "fixture.hpp"

#include <limits>
#include <set>

namespace checksum_pages_test {

using namespace state_fixture;

/// Two blocks of members, whose words are full, nearly full, sparse and empty.
struct Crowd : Scene {
    explicit Crowd(StoreKind storeKind = StoreKind::Paged) : Scene{storeKind} {
        for (const char* name : {"archer", "knight"}) {
            definitions.define(name).set(HEALTH, 0).set(POS, {});
        }
        for (int serial = 0; serial < 1300; ++serial) {
            const EntityId id = serial < 1100 ? world.spawn(with(HEALTH, 0), with(POS, {}))
                                              : definitions.instantiate(world, serial % 3 == 0 ? "archer" : "knight");
            ids.push_back(id);
            world.set(id, HEALTH, -serial);
            world.set(id, POS, {static_cast<float>(serial), 0.5F});
            if (serial % 7 == 3) {
                world.put(id, TARGET, ids[0]);
            }
        }
        for (std::size_t index = 128; index < 400; ++index) {
            if (index < 192 ? index % 9 == 2 : index >= 320 || index % 9 != 0) {
                world.disposeEntity(ids[index]);
            }
        }
        for (std::size_t index = 1041; index < 1050; ++index) {
            world.reparent(ids[index], ids[1040]);
        }
    }

    Ids ids;
};

TEST_CASE("a crowd hashes alike in every kind of store, and in its snapshot") {
    const Crowd paged;
    const Crowd other{ANY_STORE_KIND};
    CHECK(other.checksum() == paged.checksum());
    CHECK(other.schema.checksum(other.capture()) == paged.checksum());
}

TEST_CASE("a write through a kept pointer changes the checksum, in any kind of word") {
    Crowd s;
    const std::uint64_t before = s.checksum();
    for (const std::size_t index : {0U, 63U, 129U, 190U, 198U, 1023U, 1024U, 1299U}) {
        Pos& pos = s.world.getRequired(s.ids[index], POS);
        std::swap(pos.x, pos.y);
        CHECK(s.checksum() != before);
        std::swap(pos.x, pos.y);
        CHECK(s.checksum() == before);
    }
}

TEST_CASE("what dead slots and abandoned futures leave behind doesn't reach the checksum") {
    Crowd s;
    const Snapshot snapshot = s.capture();
    const std::uint64_t before = s.checksum();
    for (int count = 0; count < 2000; ++count) {
        const EntityId id = s.definitions.instantiate(s.world, "archer");
        s.world.set(id, POS, {std::numeric_limits<float>::quiet_NaN(), 1});
        s.world.reparent(id, s.ids[5]);
    }
    s.restore(snapshot);
    CHECK(s.checksum() == before);
    Scene fresh;
    fresh.restore(snapshot);
    CHECK(fresh.checksum() == before);
}

TEST_CASE("members that trade places, parents or definitions change the checksum") {
    std::set<std::uint64_t> checksums;
    for (const bool swapped : {false, true}) {
        const auto after = [&](auto change) {
            Crowd s;
            change(s, s.ids[10], swapped);
            change(s, s.ids[11], !swapped);
            CHECK(checksums.insert(s.checksum()).second);
        };
        after([](Crowd& s, EntityId id, bool which) { s.world.reparent(id, s.ids[which ? 20 : 21]); });
        after([](Crowd& s, EntityId, bool which) { s.world.reparent(s.ids[which ? 30 : 31], s.ids[20]); });
        after([](Crowd& s, EntityId, bool which) { s.world.unparent(s.ids[which ? 1041 : 1042]); });
        after([](Crowd& s, EntityId, bool which) { s.definitions.instantiate(s.world, which ? "archer" : "knight"); });
    }
}

} // namespace checksum_pages_test
