#include "fixture.hpp"
#include "support/coded_types.hpp"

#include <gamekit/json.hpp>

#include <bit>
#include <cstring>
#include <map>
#include <random>

namespace change_tracker_test {

struct Padded {
    char mark = 0;
    double weight = 0;
    int cache = 0;
};

/// Has no `fields`, and needs none: all its bytes count.
struct Handle {
    const void* body = nullptr;
};

struct Point {
    float x = 0;
    float y = 0;
};

static_assert(gamekit::detail::Unpadded<Point> && gamekit::detail::Unpadded<Handle>);
static_assert(!gamekit::detail::Unpadded<Padded> && !gamekit::detail::Unpadded<support::Switches>);

using Large = std::array<std::int64_t, 17>;

} // namespace change_tracker_test

template <>
inline constexpr auto gamekit::fields<change_tracker_test::Padded> =
    std::tuple{field("mark", &change_tracker_test::Padded::mark), field("weight", &change_tracker_test::Padded::weight),
               transient(&change_tracker_test::Padded::cache)};

namespace change_tracker_test {

using namespace state_fixture;

template <class T>
constexpr ComponentKey<T> VALUE{"value"};

/// What a poll reports: "0v1:-+5 1v1:5+6 2v1:6+-".
std::string polled(ChangeTracker<int>& tracker) {
    std::string all;
    const auto shown = [](const int* value) { return value != nullptr ? std::to_string(*value) : "-"; };
    tracker.poll([&](EntityId id, const int* before, const int* after) {
        all += (all.empty() ? "" : " ") + text(id) + ":" + shown(before) + "+" + shown(after);
    });
    return all;
}

template <class T>
int countOf(ChangeTracker<T>& tracker) {
    int count = 0;
    tracker.poll([&](EntityId, const T*, const T*) { ++count; });
    return count;
}

TEST_CASE("a poll reports what differs since the last one, in id order") {
    Scene s{ANY_STORE_KIND};
    const Ids ids{s.spawn(1), s.spawn(2), s.spawn(3), s.spawn(4)};
    int& kept = s.world.getRequired(ids[1], HEALTH);
    ChangeTracker tracker{std::as_const(s.world), HEALTH};
    CHECK(polled(tracker) == "0v1:-+1 1v1:-+2 2v1:-+3 3v1:-+4");
    CHECK(polled(tracker).empty());

    kept = 7;
    s.world.removeComponent(ids[3], HEALTH);
    s.world.removeComponent(ids[2], HEALTH);
    s.world.put(ids[2], HEALTH, 3);
    s.world.disposeEntity(ids[0]);
    s.spawn(1);
    s.world.disposeEntity(s.spawn(9));
    CHECK(polled(tracker) == "0v1:1+- 0v2:-+1 1v1:2+7 3v1:4+-");
    CHECK(polled(tracker).empty());
}

TEST_CASE("one difference is found anywhere in blocks that are full") {
    Scene s;
    Ids ids;
    for (int count = 0; count < 2100; ++count) {
        ids.push_back(s.spawn(1));
    }
    ChangeTracker tracker{s.world, HEALTH};
    CHECK(countOf(tracker) == 2100);
    for (const std::size_t index : {0U, 63U, 64U, 1023U, 1024U, 2047U}) {
        const std::string id = text(ids[index]);
        s.world.set(ids[index], HEALTH, 2);
        CHECK(polled(tracker) == id + ":1+2");
        s.world.disposeEntity(ids[index]);
        const EntityId heir = s.spawn(2);
        CHECK(polled(tracker) == id + ":2+- " + text(heir) + ":-+2");
        s.world.removeComponent(heir, HEALTH);
        CHECK(polled(tracker) == text(heir) + ":2+-");
        CHECK(polled(tracker).empty());
    }
}

TEST_CASE("an entity that is rolled back and born again between polls is no change") {
    Scene s{ANY_STORE_KIND};
    s.spawn(1);
    const Snapshot earlier = s.capture();
    const EntityId bullet = s.spawn(2);
    ChangeTracker tracker{s.world, HEALTH};
    CHECK(countOf(tracker) == 2);
    s.restore(earlier);
    REQUIRE(s.spawn(2) == bullet);
    CHECK(polled(tracker).empty());
    s.restore(earlier);
    CHECK(polled(tracker) == "1v1:2+-");
}

TEST_CASE("a restore of another World's equal state replaces every id") {
    Scene s;
    Scene other;
    s.spawn(1);
    other.spawn(1);
    ChangeTracker tracker{s.world, HEALTH};
    CHECK(countOf(tracker) == 1);
    s.restore(other.capture());
    CHECK(polled(tracker) == "0v1:1+- 0v1:-+1");
}

TEST_CASE("a tracker of a relation reports its targets") {
    static constexpr RelationKey follows{"follows"};
    Scene s;
    s.world.registerRelation(follows);
    const Ids ids{s.spawn(0), s.spawn(1), s.spawn(2)};
    ChangeTracker tracker{s.world, follows};
    const auto targets = [&] {
        Ids seen;
        tracker.poll([&](EntityId id, const EntityId* before, const EntityId* after) {
            seen = {id, before != nullptr ? *before : EntityId{}, after != nullptr ? *after : EntityId{}};
        });
        return seen;
    };
    s.world.relate(ids[0], follows, ids[1]);
    CHECK(targets() == Ids{ids[0], {}, ids[1]});
    s.world.relate(ids[0], follows, ids[2]);
    CHECK(targets() == Ids{ids[0], ids[1], ids[2]});
    s.world.disposeEntity(ids[2]);
    CHECK(targets() == Ids{ids[0], ids[2], {}});
}

TEST_CASE("padding and transient members are no change, and floats compare by bits") {
    Scene s{ANY_STORE_KIND};
    s.addStores(VALUE<Padded>, VALUE<Worker>, VALUE<std::vector<float>>, VALUE<Handle>, VALUE<Point>);
    s.world.registerStore(VALUE<Aligned>);
    const EntityId id = s.spawn(0);
    const auto countAfter = [&]<class T>(T start, auto change) {
        T& value = s.world.set(id, VALUE<T>, std::move(start));
        ChangeTracker tracker{s.world, VALUE<T>};
        REQUIRE(countOf(tracker) == 1);
        change(value);
        return countOf(tracker);
    };
    using Floats = std::vector<float>;
    const auto nan = std::bit_cast<float>(0x7FC00000U);
    CHECK(countAfter(Padded{}, [](Padded& value) { reinterpret_cast<char*>(&value)[1] = 'x', value.cache = 1; }) == 0);
    CHECK(countAfter(Padded{}, [](Padded& value) { value.weight = -0.0; }) == 1);
    CHECK(countAfter(Floats{nan}, [](Floats&) {}) == 0);
    CHECK(countAfter(Floats{nan}, [](Floats& value) { value[0] = std::bit_cast<float>(0x7FC00001U); }) == 1);
    CHECK(countAfter(Worker{}, [](Worker& value) { value.cache = std::make_shared<int>(); }) == 0);
    CHECK(countAfter(Worker{}, [](Worker& value) { value.switches.lit = 1; }) == 1);
    CHECK(countAfter(Handle{}, [](Handle&) {}) == 0);
    CHECK(countAfter(Handle{}, [](Handle& value) { value.body = &value; }) == 1);
    CHECK(countAfter(Point{}, [](Point& value) { value.y = -0.0F; }) == 1);
    CHECK(countAfter(Aligned{}, [](Aligned& value) { value.value = 1; }) == 1);
}

TEST_CASE("a poll holds the guard, and what its visitor writes or defers is the next poll's") {
    Scene s{ANY_STORE_KIND};
    const Ids ids{s.spawn(1), s.spawn(2)};
    ChangeTracker tracker{s.world, HEALTH};
    for (const int round : {10, 20}) { // first as an addition, then as a change
        tracker.poll([&](EntityId id, const int*, const int*) {
            throws<InvalidOperation>({"spawn"}, [&] { s.spawn(0); });
            throws<InvalidOperation>({"ChangeTracker::poll", "health", "already"}, [&] { countOf(tracker); });
            s.world.getRequired(id, HEALTH) += round;
        });
    }
    CHECK(polled(tracker) == "0v1:11+31 1v1:12+32");
    s.world.set(ids[1], HEALTH, 0);
    tracker.poll([&](EntityId id, const int*, const int*) { s.world.deferDisposeEntity(id); });
    s.world.flush();
    CHECK(polled(tracker) == "1v1:0+-");
}

TEST_CASE("after a visitor throws, the next poll goes on from the difference that was in hand") {
    Scene s{ANY_STORE_KIND};
    const Ids ids{s.spawn(1), s.spawn(2), s.spawn(3)};
    ChangeTracker tracker{s.world, HEALTH};
    const auto failAt = [&](int calls) {
        throws<Error>({"enough"}, [&] {
            tracker.poll(
                [&](EntityId, const int*, const int*) { calls = calls > 1 ? calls - 1 : throw Error{"enough"}; });
        });
    };
    failAt(2);
    CHECK(polled(tracker) == "1v1:-+2 2v1:-+3");
    s.world.query(HEALTH).each([](int& health) { ++health; });
    failAt(3);
    CHECK(polled(tracker) == "2v1:3+4");

    const Snapshot earlier = s.capture();
    s.world.disposeEntity(ids[0]);
    s.spawn(2);
    s.world.set(ids[1], HEALTH, 9);
    failAt(3);
    s.restore(earlier);
    CHECK(polled(tracker) == "0v2:2+- 0v1:-+2");
}

TEST_CASE("a tracker survives its World, whose values then count as removed") {
    auto s = std::make_unique<Scene>(ANY_STORE_KIND);
    s->spawn(1);
    ChangeTracker tracker{s->world, HEALTH};
    CHECK(countOf(tracker) == 1);
    if (GENERATE(true, false)) {
        s.reset();
    } else {
        s->world.dispose();
    }
    CHECK(polled(tracker) == "0v1:1+-");
    CHECK(polled(tracker).empty());
}

TEST_CASE("misuse of a tracker is an error that names it") {
    Scene s;
    s.spawn(1);
    throws<MissingRegistration>({"ChangeTracker", "extra"}, [&] { const ChangeTracker tracker{s.world, EXTRA}; });
    ChangeTracker tracker{s.world, HEALTH};
    throws<InvalidOperation>({"ChangeTracker::poll", "eachParallel"}, [&] {
        s.world.query(HEALTH).eachParallel(
            [](std::size_t count, const auto& task) {
                for (std::size_t number = 0; number < count; ++number) {
                    task(number);
                }
            },
            [&](int&) { countOf(tracker); });
    });
    ChangeTracker moved = std::move(tracker);
    throws<InvalidOperation>({"moved from"}, [&] { countOf(tracker); }); // NOLINT(bugprone-use-after-move)
    CHECK(polled(moved) == "0v1:-+1");
}

/// Plays random edits, restores and loads, and compares each poll with the difference between two maps.
template <class T>
class RandomPlay {
public:
    RandomPlay(StoreKind kind, T (*valueOf)(int)) : valueOf_{valueOf} {
        registerAs(kind, world_, factory_, VALUE<T>);
        schema_.add(VALUE<T>).add(HEALTH).registerStores(world_);
        schema_.capture(world_, snapshots_[0]);
        schema_.capture(world_, snapshots_[1]);
    }

    void run() {
        ChangeTracker tracker{world_, VALUE<T>};
        Values known;
        std::size_t reported = 0;
        for (int round = 0; round < 120; ++round) {
            for (std::size_t steps = below(4); steps != 0; --steps) {
                step();
            }
            Values now;
            world_.query(VALUE<T>).each([&](EntityId id, T& value) { now.emplace(id, value); });
            std::vector<Change> changes;
            tracker.poll([&](EntityId id, const T* before, const T* after) {
                changes.emplace_back(id, copyOf(before), copyOf(after));
            });
            INFO("round " << round);
            REQUIRE((changes == difference(known, now)));
            reported += changes.size();
            known = std::move(now);
        }
        CHECK(reported > 1000);
    }

private:
    using Values = std::map<EntityId, T>;
    using Change = std::tuple<EntityId, std::optional<T>, std::optional<T>>;

    static std::optional<T> copyOf(const T* value) { return value != nullptr ? std::optional{*value} : std::nullopt; }

    static std::vector<Change> difference(const Values& before, const Values& after) {
        std::map<std::pair<std::uint32_t, bool>, Change> changes; // at one index, a removal comes first
        for (const auto& [id, value] : before) {
            if (!after.contains(id)) {
                changes[{id.index(), false}] = {id, value, std::nullopt};
            }
        }
        for (const auto& [id, value] : after) {
            const T* const old = before.contains(id) ? &before.at(id) : nullptr;
            if (old == nullptr || *old != value) {
                changes[{id.index(), true}] = {id, copyOf(old), value};
            }
        }
        std::vector<Change> ordered;
        ordered.reserve(changes.size());
        for (const auto& entry : changes) {
            ordered.push_back(entry.second);
        }
        return ordered;
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }
    T anyValue() { return valueOf_(static_cast<int>(below(2))); }

    void step() {
        const std::size_t choice = below(20);
        if (choice < 3) {
            for (std::size_t count = below(60); count != 0; --count) {
                choice == 0 ? world_.spawn(with(HEALTH, 0)) : world_.spawn(with(HEALTH, 0), with(VALUE<T>, anyValue()));
            }
        } else if (choice < 14) {
            editSome(choice);
        } else if (choice < 16) {
            schema_.capture(world_, snapshots_[below(2)]);
        } else if (choice < 18) {
            schema_.restore(world_, snapshots_[below(2)]);
        } else if (choice == 18) {
            world_.shrinkToFit();
        } else if (below(3) == 0) {
            const SaveFormat format{schema_, 1};
            format.load(world_, format.save(world_));
        }
    }

    void editSome(std::size_t choice) {
        const std::size_t rarity = 1 + below(30);
        Ids chosen;
        world_.query(HEALTH).each([&](EntityId id, int&) { below(rarity) == 0 ? chosen.push_back(id) : void(); });
        for (const EntityId id : chosen) {
            if (choice < 6) {
                world_.disposeEntity(id);
                if (choice != 3) {
                    world_.spawn(with(HEALTH, 0), with(VALUE<T>, anyValue()));
                }
            } else if (choice == 6) {
                world_.removeComponent(id, VALUE<T>);
            } else if (choice == 7 || world_.get(id, VALUE<T>) != nullptr) {
                world_.set(id, VALUE<T>, anyValue());
            }
        }
    }

    T (*valueOf_)(int);
    std::mt19937 random_{12};
    MapStoreFactory factory_;
    World world_{factory_};
    Schema schema_;
    Snapshot snapshots_[2];
};

TEST_CASE("a tracker agrees with a naive map under random edits, restores and loads") {
    const StoreKind kind = ANY_STORE_KIND;
    RandomPlay<int>{kind, [](int number) { return number; }}.run();
    RandomPlay<std::string>{kind, [](int number) { return std::string(20, 'a') + std::to_string(number); }}.run();
    RandomPlay<Large>{kind, [](int number) { return Large{0, number}; }}.run();
}

} // namespace change_tracker_test
