#include "fixture.hpp"

namespace lifecycle_test {

using namespace entity_fixture;

TEST_CASE("a new entity is a detached root with no children") {
    const EntityPtr entity = makeEntity();
    CHECK(entity->state() == EntityState::Detached);
    CHECK(entity->parent() == nullptr);
    CHECK(entity->children().empty());
    CHECK(entity->share() == entity);
}

TEST_CASE("an entity's own hook is first, and components reverse for deactivate and detach only") {
    Log log;
    const EntityPtr root = makeEntity();
    root->activate();
    const EntityPtr entity = makeRecording(log, "e");
    entity->addComponent(SECOND, log, "x");
    entity->addComponent(FIRST, log, "y");
    CHECK(log.take().empty());
    entity->attach(root);
    CHECK(log.take() == "e:attach x:attach y:attach e:activate x:activate y:activate");
    entity->dispose();
    CHECK(log.take() ==
          "e:deactivate y:deactivate x:deactivate e:detach y:detach x:detach e:dispose x:dispose y:dispose");
}

TEST_CASE("attaching to an inactive parent runs onAttach alone") {
    Log log;
    const EntityPtr root = makeRecording(log, "root");
    const EntityPtr child = makeRecording(log, "child");
    child->attach(*root);
    CHECK(log.take() == "child:attach");
    CHECK(child->state() == EntityState::Attached);
    CHECK(root->state() == EntityState::Detached);
}

TEST_CASE_METHOD(Family, "deactivating a root leaves it Detached and its descendants Attached") {
    root->deactivate();
    CHECK(log.take() == "b:deactivate a1:deactivate a:deactivate root:deactivate");
    CHECK(states() == "Detached Attached Attached Attached");
    root->activate();
    CHECK(log.take() == "root:activate a:activate a1:activate b:activate");
    root->activate();
    checkUntouched();
}

TEST_CASE_METHOD(Family, "detaching a root only deactivates it") {
    CHECK(root->detach() == root);
    CHECK(log.take() == "b:deactivate a1:deactivate a:deactivate root:deactivate");
    root->detach();
    CHECK(log.take().empty());
    CHECK(states() == "Detached Attached Attached Attached");
    checkLinks();
}

TEST_CASE_METHOD(Family, "detach makes the subtree Detached and cuts only the top link") {
    log.when("a:detach", [&] { CHECK(a->parent() == root.get()); });
    CHECK(a->detach() == a);
    CHECK(log.take() == "a1:deactivate a:deactivate a1:detach a:detach");
    CHECK(states() == "Active Detached Detached Active");
    CHECK(a->parent() == nullptr);
    CHECK(a1->parent() == a.get());
    CHECK(childrenOf(*root) == std::vector{b.get()});

    SECTION("attaching it again attaches all, then activates all") {
        a->attach(root);
        CHECK(log.take() == "a:attach a1:attach a:activate a1:activate");
        CHECK(childrenOf(*root) == std::vector{b.get(), a.get()});
    }
    SECTION("activating it as a root first attaches its descendants") {
        a->activate();
        CHECK(log.take() == "a1:attach a:activate a1:activate");
    }
    SECTION("disposing it repeats no hook") {
        a->dispose();
        CHECK(log.take() == "a1:dispose a:dispose");
    }
}

TEST_CASE_METHOD(Family, "attach skips descendants that are attached already") {
    root->deactivate();
    log.take();
    const EntityPtr top = makeEntity();
    root->attach(top);
    CHECK(log.take() == "root:attach");
}

TEST_CASE_METHOD(Family, "reparent leaves the old parent fully before it joins the new one") {
    SECTION("an active parent") {
        a->reparent(b);
        CHECK(log.take() == "a1:deactivate a:deactivate a1:detach a:detach a:attach a1:attach a:activate a1:activate");
        CHECK(a->parent() == b.get());
        CHECK(childrenOf(*root) == std::vector{b.get()});
    }
    SECTION("an inactive parent") {
        const EntityPtr shelf = makeEntity();
        a->reparent(shelf);
        CHECK(log.take() == "a1:deactivate a:deactivate a1:detach a:detach a:attach a1:attach");
        CHECK(states() == "Active Attached Attached Active");
    }
    SECTION("an active root has no parent to leave") {
        const EntityPtr top = makeEntity();
        root->reparent(top);
        CHECK(log.take() == "b:deactivate a1:deactivate a:deactivate root:deactivate root:attach");
    }
}

TEST_CASE_METHOD(Family, "dispose makes three passes over the subtree, and only once") {
    root->dispose();
    CHECK(log.take() == "b:deactivate a1:deactivate a:deactivate root:deactivate b:detach a1:detach a:detach "
                        "b:dispose a1:dispose a:dispose root:dispose");
    CHECK(states() == "Disposed Disposed Disposed Disposed");
    root->dispose();
    a1->dispose();
    CHECK(log.take().empty());
}

TEST_CASE_METHOD(Family, "a disposed entity has nothing to read and refuses every change") {
    root->setContext(LEVEL, 1);
    root->addComponent(SCORE, 1);
    a->setContext(LEVEL, 2);
    a->addComponent(SCORE, 2);
    a1->addComponent(SCORE, 3);
    a->dispose();
    log.take();

    CHECK(a->getComponent(SCORE) == nullptr);
    CHECK(a->getAncestorComponent(SCORE) == nullptr);
    CHECK(a->getDescendantComponents(SCORE).empty());
    CHECK(a->getContext(LEVEL) == nullptr);
    CHECK(a->parent() == nullptr);
    CHECK(a->children().empty());

    const auto disposed = ContainsSubstring("is disposed");
    CHECK_THAT(refusal([&] { a->addComponent(SCORE); }), disposed);
    CHECK_THAT(refusal([&] { a->replaceComponent(SCORE, 1); }), disposed);
    CHECK_THAT(refusal([&] { a->removeComponent(SCORE); }), disposed);
    CHECK_THAT(refusal([&] { a->setContext(LEVEL, 1); }), disposed);
    CHECK_THAT(refusal([&] { a->removeContext(LEVEL); }), disposed);
    CHECK_THAT(refusal([&] { a->addEffect(Empty{}); }), disposed);
    CHECK_THAT(refusal([&] { a->attach(root); }), disposed);
    CHECK_THAT(refusal([&] { a->reparent(root); }), disposed);
    CHECK_THAT(refusal([&] { a->detach(); }), disposed);
    CHECK_THAT(refusal([&] { a->activate(); }), disposed);
    CHECK_THAT(refusal([&] { a->deactivate(); }), disposed);
    CHECK(log.take().empty());
}

TEST_CASE_METHOD(Family, "a bad move is refused before any hook runs") {
    const EntityPtr other = makeEntity();
    const EntityPtr dead = makeEntity();
    dead->dispose();
    CHECK_THAT(refusal([&] { root->reparent(a1); }),
               ContainsSubstring("Entity::reparent") && ContainsSubstring("cycle"));
    CHECK_THAT(refusal([&] { a->reparent(a1); }), ContainsSubstring("cycle"));
    CHECK_THAT(refusal([&] { a->reparent(a); }), ContainsSubstring("cycle"));
    CHECK_THAT(refusal([&] { other->attach(other); }), ContainsSubstring("cycle"));
    CHECK_THAT(refusal([&] { a->reparent(dead); }), ContainsSubstring("parent is disposed"));
    CHECK_THAT(refusal([&] { other->attach(dead); }), ContainsSubstring("parent is disposed"));
    CHECK_THAT(refusal([&] { a->attach(other); }),
               ContainsSubstring("Entity::attach") && ContainsSubstring("use reparent"));
    CHECK_THAT(refusal([&] { root->attach(other); }), ContainsSubstring("use reparent"));
    CHECK_THAT(refusal([&] { a->activate(); }), ContainsSubstring("Entity::activate") && ContainsSubstring("root"));
    CHECK_THAT(refusal([&] { a->deactivate(); }), ContainsSubstring("Entity::deactivate") && ContainsSubstring("root"));
    CHECK_THAT(refusal([&] { other->deactivate(); }), ContainsSubstring("active root"));
    CHECK_THAT(messageOf<StaleHandle>([&] { a->reparent(EntityPtr{}); }), ContainsSubstring("null"));
    CHECK(other->children().empty());
    checkUntouched();
}

TEST_CASE("a hook that throws anywhere doesn't stop the transition") {
    using Move = void (*)(Family&);
    const Move move = GENERATE(
        as<Move>{}, [](Family& f) { f.root->dispose(); }, [](Family& f) { f.a->dispose(); },
        [](Family& f) { f.a->detach(); }, [](Family& f) { f.a->reparent(f.b); },
        [](Family& f) { f.root->deactivate(); });
    const auto dress = [](Family& family) {
        family.a->addComponent(FIRST, family.log, "x");
        family.a->addComponent(SECOND, family.log, "y");
        family.a->addEffect(Recorder{family.log, "effect"});
        family.log.take();
    };
    Family calm;
    dress(calm);
    move(calm);
    const std::string expected = calm.log.take();

    for (std::size_t start = 0; start < expected.size();) {
        const std::string hook = expected.substr(start, expected.find(' ', start) - start);
        start += hook.size() + 1;
        CAPTURE(hook);
        Family troubled;
        dress(troubled);
        troubled.log.when(hook, [] { throw Boom{}; });
        CHECK_THROWS_AS(move(troubled), Boom);
        CHECK(troubled.log.take() == expected);
        CHECK(troubled.states() == calm.states());
        CHECK_NOTHROW(troubled.root->dispose());
    }
}

TEST_CASE_METHOD(Family, "of several exceptions from hooks, the first is rethrown") {
    log.when("a1:deactivate", [&] {
        log.when("a:dispose", [] { throw Boom{"second"}; });
        throw Boom{"first"};
    });
    CHECK(messageOf<Boom>([&] { a->dispose(); }) == "first");
    CHECK_FALSE(log.isWaiting());
}

} // namespace lifecycle_test
