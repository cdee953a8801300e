#pragma once

#include "growth.hpp"
#include "harness/random.hpp"

#include <gamekit/gamekit.hpp>

#include <deque>
#include <string>
#include <vector>

namespace growth {

using namespace gamekit;

inline constexpr ComponentKey<int> HP{"hp"};
inline constexpr ComponentKey<int> MARK{"mark"};
inline constexpr ComponentKey<std::string> NAME{"name"};
inline constexpr ComponentKey<EntityId> TARGET{"target"};
inline constexpr ContextKey<int> THEME{"theme"};
inline constexpr EventKey<int> PING{"ping"};

struct Game {
    Game() { schema.add(HP).add(MARK).add(NAME).add(TARGET).add(THEME).ignoreObjects().registerStores(world); }

    EntityId spawn() { return world.spawn(with(HP, 1)); }

    std::vector<EntityId> spawn(std::size_t count) {
        std::vector<EntityId> ids(count);
        for (EntityId& id : ids) {
            id = spawn();
        }
        return ids;
    }

    Schema schema;
    World world;
};

/// The steps that take a whole World: snapshots, checksums and files.
void stepsOnState(Game& game);

/// The steps that copy a subtree: clones, and parts of a save.
void stepsOnCopies(Game& game, EntityId root);

template <class Item>
std::vector<Item> shuffled(const std::vector<Item>& items) {
    return bench::randomItems(items, items.size());
}

/// Names that differ only in the middle, as paths do.
inline std::string nameOf(std::size_t number) {
    return "units/forest/" + std::to_string(1'000'000 + number) + "/goblin.json";
}

/// Keys that a game makes as it runs, as for a scripting language.
template <class Key>
class Keys {
public:
    explicit Keys(std::size_t count) {
        for (std::size_t number = 0; number < count; ++number) {
            keys_.emplace_back(labels_.emplace_back("key" + std::to_string(number)));
        }
    }

    const Key& operator[](std::size_t number) const { return keys_[number]; }

private:
    std::deque<std::string> labels_;
    std::deque<Key> keys_;
};

} // namespace growth
