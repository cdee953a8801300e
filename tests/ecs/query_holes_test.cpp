// Queries remember how they decoded a block's matches. These tests change the matches under that memory.
#include "fixture.hpp"

#include <random>

namespace query_holes_test {

using namespace ecs_fixture;

struct Field : Scene {
    Field() {
        for (int number = 0; number < 3200; ++number) {
            ids.push_back(world.spawn(with(HEALTH, number)));
        }
    }

    void arm(std::size_t number, bool armed) {
        if (armed) {
            world.set(ids[number], ARMOUR, static_cast<int>(number));
        } else {
            world.removeComponent(ids[number], ARMOUR);
        }
    }

    /// Checks the ids, the order and the values, in a pass that decodes and in one that remembers.
    void checkArmed() {
        Ids expected;
        for (const EntityId id : ids) {
            if (world.get(id, ARMOUR) != nullptr) {
                expected.push_back(id);
            }
        }
        for (int pass = 0; pass < 2; ++pass) {
            Ids seen;
            world.query(HEALTH, ARMOUR).each([&](EntityId id, int& health, int& armour) {
                const bool own = &health == world.get(id, HEALTH) && &armour == world.get(id, ARMOUR);
                seen.push_back(own ? id : EntityId{});
            });
            CHECK((seen == expected));
        }
        CHECK(world.query(HEALTH, ARMOUR).count() == expected.size());
    }

    Ids ids;
};

TEST_CASE("a query follows matches of every density as they change") {
    Field field;
    std::mt19937 dice{1};
    for (const unsigned perMille : {1000U, 999U, 980U, 940U, 930U, 800U, 500U, 100U, 10U, 2U, 0U, 960U}) {
        CAPTURE(perMille);
        for (std::size_t number = 0; number < field.ids.size(); ++number) {
            field.arm(number, dice() % 1000 < perMille);
        }
        field.checkArmed();
        field.arm(2047, field.world.get(field.ids[2047], ARMOUR) == nullptr);
        field.checkArmed();
    }
}

TEST_CASE("a query follows runs of every length, up to the most and the longest that a block can have") {
    Field field;
    for (const std::size_t period : {2U, 12U, 13U, 14U, 15U, 16U, 17U, 63U, 64U, 65U, 1024U}) {
        CAPTURE(period);
        for (std::size_t number = 0; number < field.ids.size(); ++number) {
            field.arm(number, number % period != 1);
        }
        field.checkArmed();
        field.world.query(HEALTH).without(ARMOUR).each([&](int&) { // inside this, a query has nothing remembered
            field.checkArmed();
            return Visit::Stop;
        });
    }
}

TEST_CASE("a query inside another leaves the outer one's matches alone, and so does one that throws") {
    Field field;
    for (std::size_t number = 0; number < field.ids.size(); ++number) {
        field.arm(number, number % 3 == 0);
    }
    int visits = 0;
    int strays = 0;
    field.world.query(ARMOUR).each([&](int& armour) {
        strays += armour == 3 * visits++ ? 0 : 1;
        if (visits % 200 == 0) {
            strays += idsOf(field.world.query(HEALTH).without(ARMOUR)).size() == 2133 ? 0 : 1;
        }
    });
    CHECK(visits == 1067);
    CHECK(strays == 0);
    throws<Boom>({"boom"}, [&] {
        field.world.query(HEALTH).without(ARMOUR).each([](int& health) {
            if (health == 1501) {
                throw Boom{};
            }
        });
    });
    field.checkArmed();
}

TEST_CASE("a query follows a restore and a shrink") {
    Field field;
    Schema schema;
    schema.add(HEALTH).add(ARMOUR).ignore(NAME).ignore(WILL);
    for (std::size_t number = 0; number < field.ids.size(); ++number) {
        field.arm(number, number % 5 < 2);
    }
    Snapshot snapshot;
    schema.capture(field.world, snapshot);
    for (std::size_t number = 1500; number < field.ids.size(); ++number) {
        field.world.disposeEntity(field.ids[number]);
    }
    field.world.shrinkToFit();
    field.checkArmed();
    schema.restore(field.world, snapshot);
    field.checkArmed();
    CHECK(idsOf(field.world.query(ARMOUR)).size() == 1280);
}

} // namespace query_holes_test
