// The cost per object in a tree where each has up to eight children and one local component with hooks.
// EnTT has nothing to compare, so each trial checks its own count of hooks or events.
#include "harness/harness.hpp"

#include <gamekit/gamekit.hpp>

namespace bench {
namespace {

using gamekit::Entity;

struct Counts {
    std::size_t activated = 0;
    std::size_t disposed = 0;
    std::size_t heard = 0;
};

struct Counter {
    void onActivate(Entity& /*owner*/) const { ++counts->activated; }
    void onDispose(Entity& /*owner*/) const { ++counts->disposed; }

    Counts* counts;
};

constexpr gamekit::ComponentKey<Counter> COUNTER{"counter"};
constexpr gamekit::EventKey<std::size_t> PING{"ping"};

struct Tree {
    explicit Tree(std::size_t size) {
        objects.reserve(size);
        objects.push_back(root.get());
        root->addComponent(COUNTER, &counts);
        while (objects.size() < size) {
            const gamekit::EntityPtr child = gamekit::makeEntity();
            child->addComponent(COUNTER, &counts);
            child->attach(*objects[(objects.size() - 1) / 8]);
            objects.push_back(child.get());
        }
    }

    auto listener() {
        return [this](const std::size_t& amount) { counts.heard += amount; };
    }

    Counts counts;
    gamekit::EntityPtr root = gamekit::makeEntity();
    std::vector<Entity*> objects;
};

Digest checked(std::size_t count, std::size_t size) {
    require(count == size, std::to_string(count) + " calls reached a tree of " + std::to_string(size) + " objects");
    return count;
}

Digest activate(Meter& meter, std::size_t size) {
    Tree tree{size};
    meter.time(size, [&] { tree.root->activate(); });
    return checked(tree.counts.activated, size);
}

/// Includes deactivating, detaching and freeing the objects.
Digest dispose(Meter& meter, std::size_t size) {
    Tree tree{size};
    tree.root->activate();
    meter.time(size, [&] { tree.root->dispose(); });
    return checked(tree.counts.disposed, size);
}

Digest publishToEach(Meter& meter, std::size_t size) {
    Tree tree{size};
    for (Entity* object : tree.objects) {
        object->events().on(PING, tree.listener());
    }
    meter.time(size, [&] {
        for (Entity* object : tree.objects) {
            object->events().publish(PING, 1);
        }
    });
    return checked(tree.counts.heard, size);
}

Digest publishFromRoot(Meter& meter, std::size_t size) {
    Tree tree{size};
    for (Entity* object : tree.objects) {
        object->events().listenTo(tree.root->events(), PING, tree.listener());
    }
    meter.time(size, [&] { tree.root->events().publish(PING, 1); });
    return checked(tree.counts.heard, size);
}

} // namespace

std::vector<Row> rows() {
    return {
        {"trees/activate", {{"gamekit", activate}}, 2},
        {"trees/dispose", {{"gamekit", dispose}}, 2},
        {"trees/publish-each", {{"gamekit", publishToEach}}, 2},
        {"trees/publish-root", {{"gamekit", publishFromRoot}}, 2},
    };
}

} // namespace bench
