#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/timers.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace queue_test {

using namespace gamekit;
using Words = std::vector<std::string>;

constexpr timers::Key<std::string> NOTES{"notes"};
constexpr timers::Key<int> NUMBERS{"numbers"};
constexpr ComponentKey<int> MARK{"mark"};

struct Office {
    Office() {
        schema.add(NOTES).add(NUMBERS).add(MARK).registerStores(world);
        world.setContext(NOTES, {});
        world.setContext(NUMBERS, {});
    }

    Words due(std::uint64_t tick) {
        Words words;
        while (const std::optional<std::string> word = timers::takeDue(world, NOTES, tick)) {
            words.push_back(*word);
        }
        return words;
    }

    const timers::Queue<std::string>& notes() { return world.getRequiredContext(NOTES); }

    Schema schema;
    World world;
};

TEST_CASE_METHOD(Office, "posts are taken once, by tick and then in the order of posting") {
    timers::post(world, NOTES, 5, "c");
    timers::post(world, NOTES, 3, "a");
    timers::post(world, NOTES, UINT64_MAX, "last");
    timers::post(world, NOTES, 5, "d");
    timers::post(world, NOTES, 3, "b");
    CHECK(due(2).empty());
    CHECK(due(3) == Words{"a", "b"});
    CHECK(due(3).empty());
    timers::post(world, NOTES, 0, "overdue");
    CHECK(due(9) == Words{"overdue", "c", "d"});
    CHECK(notes().size() == 1);
    CHECK(due(UINT64_MAX) == Words{"last"});
}

TEST_CASE_METHOD(Office, "a handle cancels its own post, once") {
    const timers::Handle taken = timers::post(world, NOTES, 1, "taken");
    CHECK(due(1) == Words{"taken"});
    const timers::Handle dropped = timers::post(world, NOTES, 1, "dropped");
    const timers::Handle kept = timers::post(world, NOTES, 1, "kept");
    CHECK(notes().contains(dropped));
    CHECK(timers::cancel(world, NOTES, dropped));
    for (const timers::Handle gone : {dropped, taken, timers::Handle{}, timers::Handle{2, kept.number}}) {
        CHECK_FALSE(notes().contains(gone));
        CHECK_FALSE(timers::cancel(world, NOTES, gone));
    }
    CHECK(due(1) == Words{"kept"});
}

TEST_CASE_METHOD(Office, "a system posts under the guard, at once or as a command") {
    world.spawn(with(MARK, 1));
    world.query(MARK).each([&](int&) {
        timers::deferPost(world, NOTES, 1, "deferred");
        timers::post(world, NOTES, 1, "direct");
    });
    CHECK(notes().size() == 1);
    CHECK(world.hasPendingCommands());

    world.onAdded(MARK, [&](EntityId, int&) { timers::post(world, NOTES, 1, "observer"); });
    world.deferSpawn(with(MARK, 2));
    timers::deferPost(world, NOTES, 1, "after");
    world.flush();
    CHECK(notes().contains({1, 4}));
    CHECK_FALSE(notes().contains({2, 4}));
    CHECK(due(1) == Words{"direct", "deferred", "observer", "after"});
}

TEST_CASE_METHOD(Office, "a deferred post shares the fate of its batch") {
    Snapshot empty;
    schema.capture(world, empty);
    const std::uint64_t before = schema.checksum(world);
    timers::deferPost(world, NOTES, 1, "dropped");
    SECTION("a conflict") {
        world.deferPutComponent(EntityId{}, MARK, 1);
        CHECK_FALSE(world.tryFlush());
    }
    SECTION("discarding") {
        world.discardCommands();
        CHECK_FALSE(world.hasPendingCommands());
    }
    SECTION("a restore, whose observers can't defer one either") {
        world.spawn(with(MARK, 1));
        world.onRemoved(MARK, [&](EntityId, int&) { timers::deferPost(world, NOTES, 1, "mourning"); });
        schema.restore(world, empty);
        CHECK_FALSE(world.hasPendingCommands());
    }
    SECTION("its queue has gone") {
        world.removeContext(NOTES);
        CHECK(world.tryFlush());
        world.setContext(NOTES, {});
    }
    world.flush();
    CHECK(schema.checksum(world) == before);
}

TEST_CASE("a World without the queue says so") {
    World world;
    CHECK_THROWS_WITH(timers::post(world, NUMBERS, 0, 1),
                      "timers::post(\"numbers\"): the World has no such queue; call world.setContext(KEY, {}) first");
    CHECK_THROWS_AS(timers::deferPost(world, NUMBERS, 0, 1), MissingRegistration);
    CHECK_THROWS_AS(timers::cancel(world, NUMBERS, {}), MissingRegistration);
    CHECK_THROWS_AS(timers::takeDue(world, NUMBERS, 0), MissingRegistration);
    CHECK_FALSE(world.hasPendingCommands());
}

TEST_CASE("a value is destroyed when no copy of its queue holds it") {
    static constexpr timers::Key<std::shared_ptr<int>> tokens{"tokens"};
    const auto token = std::make_shared<int>();
    World world;
    world.setContext(tokens, {});
    const timers::Handle handle = timers::post(world, tokens, 0, token);
    timers::Queue<std::shared_ptr<int>> copy = world.getRequiredContext(tokens);
    timers::cancel(world, tokens, handle);
    CHECK(token.use_count() == 2);
    copy = {};
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Office, "a long queue does what a map does, and its snapshots never change") {
    struct Model {
        std::map<timers::Handle, int> waiting;
        std::uint64_t posted = 0;
    };
    Model model;
    std::array<std::pair<Snapshot, Model>, 3> kept;
    math::Random random{3};
    std::size_t longest = 0;
    bool agrees = true;
    for (int step = 0; step < 24'000 && agrees; ++step) {
        const auto tick = random.between<std::uint64_t>(0, 300);
        const int choice = random.between(0, 9) + (step / 6000 % 2 * 6); // it grows, and drains, in turn
        const auto later = model.waiting.lower_bound({tick, 0});
        if (choice < 8) {
            const timers::Handle handle{tick, ++model.posted};
            model.waiting.emplace(handle, step);
            choice < 5 ? void(agrees = timers::post(world, NUMBERS, tick, step) == handle)
                       : (timers::deferPost(world, NUMBERS, tick, step), world.flush());
        } else if (choice % 2 == 0 && later != model.waiting.end()) {
            agrees = timers::cancel(world, NUMBERS, later->first);
            model.waiting.erase(later);
        } else if (const std::optional<int> value = timers::takeDue(world, NUMBERS, tick + 100)) {
            agrees = *value == model.waiting.begin()->second;
            model.waiting.erase(model.waiting.begin());
        } else {
            agrees = model.waiting.empty() || model.waiting.begin()->first.tick > tick + 100;
        }

        auto& [snapshot, then] = kept[static_cast<std::size_t>(step / 200) % kept.size()];
        if (step % 2200 == 2000) {
            schema.restore(world, snapshot);
            model = then;
        } else if (step % 200 == 0) {
            schema.capture(world, snapshot);
            then = model;
        }
        agrees = agrees && world.getRequiredContext(NUMBERS).size() == model.waiting.size();
        longest = std::max(longest, model.waiting.size());
    }
    REQUIRE(agrees);
    CHECK(longest > 2000);
    for (const auto& [handle, value] : model.waiting) {
        agrees = agrees && timers::takeDue(world, NUMBERS, handle.tick) == value;
    }
    CHECK(agrees);
    CHECK_FALSE(timers::takeDue(world, NUMBERS, UINT64_MAX));
}

} // namespace queue_test
