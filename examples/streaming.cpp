// Streaming: of a map of a million chunks, only those around the player are in the World. A chunk that falls behind is
// saved and disposed, and is loaded again, as it was left, when the player returns.

#include <gamekit/json.hpp>

#include <array>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <utility>

using namespace gamekit;

using Place = std::pair<int, int>; // of a chunk

// Its prey is outside the chunk, and has a save id. A saved chunk names that, and loadInto finds it again.
struct Wolf {
    EntityId prey;
    int hunger = 0;
};

// Its door is in the next chunk, which may leave and come back under new ids while the lever stays. So it also keeps
// the door's save id.
struct Lever {
    EntityId door;
    std::string doorName;
};

namespace {

constexpr ComponentKey<Place> PLACE{"place"};
constexpr ComponentKey<Wolf> WOLF{"wolf"};
constexpr ComponentKey<Lever> LEVER{"lever"};
constexpr ComponentKey<bool> DOOR_OPEN{"doorOpen"};
constexpr int MAP_SIDE = 1000;
constexpr int SIGHT = 1;

std::string nameOf(const std::string& thing, Place place) {
    return thing + " " + std::to_string(place.first) + "," + std::to_string(place.second);
}

class Game {
public:
    explicit Game(Place start) {
        schema_.add(PLACE).add(WOLF).add(LEVER).add(DOOR_OPEN).registerStores(world_);
        player_ = world_.spawn(with(PLACE, start));
        world_.setSaveId(player_, "player");
        stream();
    }

    void walk(int east, int south, int steps) {
        for (; steps > 0; --steps) {
            world_.getRequired(player_, PLACE).first += east;
            world_.getRequired(player_, PLACE).second += south;
            stream();
            world_.query(WOLF).each([](Wolf& wolf) { ++wolf.hunger; });
            countBrokenReferences();
        }
    }

    void pullLever() {
        const Lever& lever = world_.getRequired(world_.findBySaveId(nameOf("lever", here())), LEVER);
        world_.getRequired(lever.door, DOOR_OPEN) = true;
        std::cout << "the lever opens " << world_.saveIdOf(lever.door) << '\n';
    }

    void report() {
        const Lever& lever = world_.getRequired(world_.findBySaveId(nameOf("lever", here())), LEVER);
        std::cout << nameOf("at", here()) << ": " << lever.doorName << " is "
                  << (world_.getRequired(lever.door, DOOR_OPEN) ? "open" : "shut") << "; " << world_.memberCount()
                  << " members, " << shelf_.size() << " chunks saved, " << broken_ << " broken references\n";
    }

    [[nodiscard]] const std::string& savedChunk(Place place) const { return shelf_.at(place); }

private:
    [[nodiscard]] Place here() { return world_.getRequired(player_, PLACE); }

    [[nodiscard]] bool isInSight(Place place) {
        return std::abs(place.first - here().first) <= SIGHT && std::abs(place.second - here().second) <= SIGHT &&
               place.first >= 0 && place.first < MAP_SIDE && place.second >= 0 && place.second < MAP_SIDE;
    }

    // Between ticks, or in an exclusive system.
    void stream() {
        // All are saved before any is disposed, so that references among them are still alive.
        for (const auto& [place, chunk] : resident_) {
            if (!isInSight(place)) {
                shelf_[place] = format_.save(world_, std::array{chunk});
            }
        }
        for (const auto& [place, chunk] : resident_) {
            if (!isInSight(place)) {
                world_.disposeEntity(chunk);
            }
        }
        std::erase_if(resident_, [&](const auto& entry) { return !world_.isAlive(entry.second); });
        for (int x = here().first - SIGHT; x <= here().first + SIGHT; ++x) {
            for (int y = here().second - SIGHT; y <= here().second + SIGHT; ++y) {
                if (const Place place{x, y}; isInSight(place) && !resident_.contains(place)) {
                    resident_[place] = shelf_.contains(place) ? reload(place) : generate(place);
                }
            }
        }
        world_.query(LEVER).each([&](Lever& lever) {
            if (!world_.isAlive(lever.door)) {
                lever.door = world_.findBySaveId(lever.doorName);
            }
        });
    }

    EntityId reload(Place place) {
        format_.loadInto(world_, shelf_.at(place));
        shelf_.erase(place);
        return world_.findBySaveId(nameOf("chunk", place));
    }

    EntityId generate(Place place) {
        const EntityId chunk = world_.spawn(with(PLACE, place));
        const EntityId door = world_.spawn(with(DOOR_OPEN, false));
        const EntityId lever = world_.spawn(with(LEVER, {{}, nameOf("door", {place.first + 1, place.second})}));
        for (const EntityId child : {door, lever, world_.spawn(with(WOLF, {player_}))}) {
            world_.reparent(child, chunk);
        }
        world_.setSaveId(chunk, nameOf("chunk", place));
        world_.setSaveId(door, nameOf("door", place));
        world_.setSaveId(lever, nameOf("lever", place));
        return chunk;
    }

    void countBrokenReferences() {
        world_.query(WOLF).each([&](const Wolf& wolf) { broken_ += wolf.prey != player_ ? 1 : 0; });
        world_.query(LEVER).each([&](EntityId id, const Lever& lever) {
            const auto [x, y] = world_.getRequired(world_.parentOf(id), PLACE);
            const auto next = resident_.find({x + 1, y});
            const bool intact =
                next != resident_.end() ? world_.parentOf(lever.door) == next->second : !world_.isAlive(lever.door);
            broken_ += intact ? 0 : 1;
        });
    }

    Schema schema_;
    SaveFormat format_{schema_, 1};
    World world_;
    EntityId player_;
    std::map<Place, EntityId> resident_;
    std::map<Place, std::string> shelf_; // a game would write these to files
    int broken_ = 0;
};

} // namespace

int main() {
    Game game{{500, 500}};
    game.report();
    game.pullLever();
    game.walk(-1, 0, 40);
    game.walk(0, 1, 40);
    game.report();
    std::cout << "The chunk where the player started:\n" << game.savedChunk({500, 500});
    game.walk(1, -1, 40);
    game.report();
}
