#include "fixture.hpp"

namespace children_test {

using namespace entity_fixture;

struct Row {
    Log log;
    EntityPtr parent = makeEntity();
    std::vector<Entity*> kids;
    std::vector<Entity*> visited;

    Row() {
        for (const char* name : {"0", "1", "2", "3"}) {
            const EntityPtr kid = makeRecording(log, name);
            kid->attach(parent);
            kids.push_back(kid.get());
        }
        log.take();
    }

    template <class Body>
    void loop(Body body) {
        for (Entity& child : parent->children()) {
            visited.push_back(&child);
            REQUIRE(visited.size() <= kids.size());
            body(child);
        }
    }
};

TEST_CASE_METHOD(Row, "unlinking any child keeps its siblings' order") {
    const auto position = kids.begin() + GENERATE(0, 1, 3);
    const EntityPtr moved = (*position)->detach();
    kids.erase(position);
    CHECK(childrenOf(*parent) == kids);
    CHECK(parent->children().size() == 3);
    moved->attach(parent);
    kids.push_back(moved.get());
    CHECK(childrenOf(*parent) == kids);
}

TEST_CASE_METHOD(Row, "a loop over children visits each once, whatever it does to the current one") {
    using Change = void (*)(Entity&);
    loop(GENERATE(
        as<Change>{}, [](Entity& child) { child.dispose(); }, [](Entity& child) { child.detach(); },
        [](Entity& child) { child.reparent(child.parent()); },
        [](Entity& child) { makeEntity()->attach(child.parent()); }));
    CHECK(visited == kids);
}

TEST_CASE_METHOD(Row, "a loop over children skips one that left before its turn") {
    loop([&](Entity& child) {
        if (&child == kids[0]) {
            kids[1]->dispose();
        }
    });
    CHECK(visited == std::vector{kids[0], kids[2], kids[3]});
}

TEST_CASE_METHOD(Row, "a loop over children ends when the parent is disposed") {
    loop([&](Entity&) { std::exchange(parent, nullptr)->dispose(); });
    CHECK(visited == std::vector{kids[0]});
}

TEST_CASE_METHOD(Row, "a loop over children that loses its place says so") {
    SECTION("directly") {
        const auto body = [&](Entity& child) {
            kids[1]->dispose();
            child.dispose();
        };
        CHECK_THAT(refusal([&] { loop(body); }), ContainsSubstring("disposeDeferred"));
    }
    SECTION("through the hook of a child that only the loop still held") {
        log.when("0:dispose", [&] { kids[1]->dispose(); });
        CHECK_THAT(refusal([&] { loop([](Entity& child) { child.detach(); }); }), ContainsSubstring("disposeDeferred"));
    }
}

TEST_CASE_METHOD(Row, "a child iterator has the arrow and the postfix step") {
    const auto children = parent->children();
    auto child = children.begin();
    CHECK(&*child++ == kids[0]);
    CHECK(child->share().get() == kids[1]);
}

} // namespace children_test
