// A store of the game's own for one key. Queries give the same results, in the same order, as on the default store.

#include <gamekit/gamekit.hpp>

#include <cstddef>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

using namespace gamekit;

namespace {

constexpr ComponentKey<int> LEVEL{"level"};
constexpr ComponentKey<std::string> TITLE{"title"};

// A value must keep its address until it is removed, which a map's nodes do and a vector's elements don't.
template <class T>
class HashStore final : public IComponentStore<T> {
public:
    T& add(EntityId id, T value) override { return values_.emplace(id, std::move(value)).first->second; }

    T* get(EntityId id) override { return has(id) ? &values_.at(id) : nullptr; }

    std::optional<T> remove(EntityId id) override {
        const auto node = values_.extract(id);
        return node ? std::optional<T>{std::move(node.mapped())} : std::nullopt;
    }

    bool has(EntityId id) const override { return values_.contains(id); }

    std::size_t size() const override { return values_.size(); }

    // Any order will do: queries sort the ids.
    std::vector<EntityId> snapshotIds() const override {
        std::vector<EntityId> ids;
        ids.reserve(values_.size());
        for (const auto& entry : values_) {
            ids.push_back(entry.first);
        }
        return ids;
    }

private:
    std::unordered_map<EntityId, T> values_;
};

struct Stores final : IComponentStoreFactory {
    KeyedStore create(const EntityAllocator& /*allocator*/, const ComponentKeyBase& key,
                      const DefaultStoreMaker& makeDefault) override {
        return key == TITLE ? KeyedStore{TITLE, std::make_unique<HashStore<std::string>>()} : makeDefault();
    }
};

} // namespace

int main() {
    Stores stores;
    World world{stores};
    world.registerStore(LEVEL);
    const IComponentStore<std::string>& titles = world.registerStore(TITLE);

    const EntityId knight = world.spawn(with(LEVEL, 12));
    world.spawn(with(LEVEL, 1));
    const EntityId dragon = world.spawn(with(LEVEL, 40));
    world.put(dragon, TITLE, "the Unsleeping");
    world.put(knight, TITLE, "the Hopeful");

    world.query(LEVEL, TITLE).each([](EntityId id, int level, const std::string& title) {
        std::cout << "entity " << id.index() << ", " << title << ", is level " << level << '\n';
    });
    std::cout << "without a title: " << world.query(LEVEL).without(TITLE).count() << '\n';

    world.disposeEntity(dragon); // the World removes its values from custom stores too
    std::cout << "titles left: " << titles.size() << '\n';
}
