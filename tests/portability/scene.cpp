// Hives of drones that hunt each other for 1,000 ticks, with rollbacks and saves on the way. Every platform must print
// what scene.expected holds. The program writes a save file in its working directory.

#include "../math/digest.hpp"
#include "../wire/fixtures.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>

#include <cinttypes>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

using namespace gamekit;

namespace {

struct Body {
    float x = 0;
    float y = 0;
    float vx = 0;
    float vy = 0;
};

// Its padding, its bucket order and the sign of its char all vary between platforms.
struct Hive {
    char mark = '\xE9';
    double honey = 0;
    std::uint8_t rota[3] = {1, 2, 3};
    std::string name;
    std::unordered_map<std::string, std::int64_t> catches;
    std::vector<EntityId> brood;
};

struct Drone {
    EntityId hive;
    std::optional<EntityId> prey;
    std::int16_t life = 0;
};

struct Stunned {};

// The standard library's distributions differ between implementations.
struct Dice {
    std::uint64_t state = 1;

    std::uint32_t below(std::size_t bound) {
        state = (state * 6364136223846793005U) + 1442695040888963407U;
        return static_cast<std::uint32_t>((state >> 33) % bound);
    }

    float spread() { return (static_cast<float>(below(2001)) / 7.0F) - 143.0F; }
};

} // namespace

template <>
inline constexpr auto gamekit::fields<Body> =
    std::tuple{field("x", &Body::x), field("y", &Body::y), field("vx", &Body::vx), field("vy", &Body::vy)};
template <>
inline constexpr auto gamekit::fields<Hive> =
    std::tuple{field("mark", &Hive::mark), field("honey", &Hive::honey),     field("rota", &Hive::rota),
               field("name", &Hive::name), field("catches", &Hive::catches), field("brood", &Hive::brood)};
template <>
inline constexpr auto gamekit::fields<Drone> =
    std::tuple{field("hive", &Drone::hive), field("prey", &Drone::prey), field("life", &Drone::life)};
template <>
inline constexpr auto gamekit::fields<Dice> = std::tuple{field("state", &Dice::state)};

namespace {

constexpr ComponentKey<Body> BODY{"body"};
constexpr ComponentKey<Hive> HIVE{"hive"};
constexpr ComponentKey<Drone> DRONE{"drone"};
constexpr ComponentKey<Stunned> STUNNED{"stunned"};
constexpr ComponentKey<float> STING{"sting"};
constexpr ContextKey<Dice> DICE{"dice"};

void require(bool holds, const char* complaint) {
    if (!holds) {
        throw std::runtime_error{complaint};
    }
}

void hatch(World& world, const Definitions& definitions, std::uint64_t tick) {
    // A swarm outgrows the stores' pages, in ticks that are rolled back and then saved.
    const bool swarming = tick % 500 == 245;
    Dice& dice = world.getRequiredContext(DICE);
    world.query(HIVE, BODY).each([&](EntityId id, Hive& hive, const Body& home) {
        std::erase_if(hive.brood, [&](EntityId drone) { return !world.isAlive(drone); });
        for (std::uint32_t left = swarming ? 320 : dice.below(5) / 4; left != 0; --left) {
            // Braces fix the order of the rolls; function arguments have none.
            const auto body = with(BODY, {home.x, home.y, dice.spread(), dice.spread()});
            const auto life = static_cast<std::int16_t>(1 + dice.below(swarming ? 20 : 150));
            const auto drone = with(DRONE, {id, std::nullopt, life});
            hive.brood.push_back(dice.below(4) == 0 ? definitions.deferInstantiate(world, "soldier", body, drone)
                                                    : world.deferSpawn(body, drone));
        }
    });
}

void hunt(World& world, float delta, std::uint64_t /*tick*/) {
    Dice& dice = world.getRequiredContext(DICE);
    std::vector<EntityId> seen; // so that the order of visits decides who hunts whom
    world.query(DRONE, BODY).without(STUNNED).each([&](EntityId id, Drone& drone, Body& body) {
        const Body* prey = drone.prey ? world.get(*drone.prey, BODY) : nullptr;
        if (prey == nullptr) {
            drone.prey = seen.empty() ? std::nullopt : std::optional{seen[dice.below(seen.size())]};
        } else if (const float dx = prey->x - body.x, dy = prey->y - body.y; (dx * dx) + (dy * dy) > 100) {
            const float pull = 300 * delta / std::sqrt((dx * dx) + (dy * dy));
            body.vx = (body.vx * 0.97F) + (dx * pull);
            body.vy = (body.vy * 0.97F) + (dy * pull);
        } else {
            Hive& hive = world.getRequired(drone.hive, HIVE);
            hive.honey = (hive.honey * 0.99) + static_cast<double>(dx);
            ++hive.catches[world.getRequired(world.getRequired(*drone.prey, DRONE).hive, HIVE).name];
            world.deferSetComponent(*drone.prey, STUNNED, {});
            drone.prey.reset();
        }
        seen.push_back(id);
    });
}

void fly(World& world, float delta, std::uint64_t /*tick*/) {
    world.query(BODY).each([&](Body& body) {
        body.x += body.vx * delta;
        body.y += body.vy * delta;
    });
    world.query(STING).each(
        [&](Entity& sting, float& venom) { venom += world.getRequired(*sting.parent(), BODY).vx * delta; });
}

void age(World& world, float /*delta*/, std::uint64_t tick) {
    world.query(DRONE).optional(STUNNED).each([&](EntityId id, Drone& drone, const Stunned* stunned) {
        if (--drone.life == 0) {
            world.deferDisposeEntity(id);
        } else if (stunned != nullptr && tick % 16 == 0) {
            world.deferRemoveComponent(id, STUNNED);
            world.deferReparent(id, drone.hive);
        }
    });
}

class Scene {
public:
    Scene() {
        schema_.add(BODY).add(HIVE).add(DRONE).add(STUNNED).add(STING).add(DICE).registerStores(world_);
        definitions_.define("sting").set(STING, 0.1F);
        definitions_.define("guarded").child("sting");
        definitions_.define("soldier").extends("guarded").child("sting", with(STING, 1e-9F));

        schedule_.addSystem("input",
                            [this](World& world, float, std::uint64_t tick) { hatch(world, definitions_, tick); });
        schedule_.addSystem("simulate", hunt);
        schedule_.addSystem("simulate", fly);
        schedule_.addSystem("resolve", age);

        world_.setContext(DICE, Dice{});
        Dice& dice = world_.getRequiredContext(DICE);
        for (const char* name : {"north", "s\xC3\xBC\x64", "\"east\"", "west\n", "\xE8\x9C\x82"}) {
            Hive hive;
            hive.name = name;
            const Body body{dice.spread(), dice.spread(), 1.1F, -0.0F};
            world_.setSaveId(definitions_.instantiate(world_, "guarded", with(BODY, body), with(HIVE, hive)), name);
        }
    }

    /// Runs the ticks, then rolls them back and runs them again.
    void playTwice(std::uint64_t ticks) {
        const std::uint64_t start = ticker_.tickCount();
        schema_.capture(world_, snapshot_);
        play(ticks);
        const std::uint64_t first = checksum();
        schema_.restore(world_, snapshot_);
        ticker_.rewind(start);
        play(ticks);
        require(checksum() == first, "the replay ended in another state than the first run");
    }

    void play(std::uint64_t ticks) {
        for (; ticks != 0; --ticks) {
            node_.tick();
        }
    }

    /// Replaces the World with its own save, and returns the text.
    std::string saveAndLoad(const std::filesystem::path& path) {
        std::string text = format_.save(world_);
        format_.saveFile(world_, path);
        require(std::filesystem::file_size(path) == text.size(), "the file is not the size of the save's text");
        format_.loadFile(world_, path);
        require(format_.save(world_) == text, "the loaded World saves as another text");
        return text;
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema_.checksum(world_); }
    [[nodiscard]] std::uint64_t tickCount() const { return ticker_.tickCount(); }
    [[nodiscard]] std::uint64_t memberCount() const { return world_.memberCount(); }

private:
    Schema schema_;
    Definitions definitions_;
    SaveFormat format_{schema_, 1, definitions_};
    World world_;
    Snapshot snapshot_;
    PhaseSchedule schedule_ = createConventionalSchedule();
    TickNode node_;
    WorldTicker ticker_{node_, world_, schedule_, 1.0F / 60};
};

void fold(std::uint64_t& hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x100000001B3U;
}

/// What other tests pin on this machine alone.
void requirePinnedResults() {
    const std::string fixtures = (std::filesystem::path{__FILE__}.parent_path() / "../wire/fixtures").string();
    const bool sameMath = math_test::digestOfResults() == math_test::PINNED_DIGEST;
    for (const std::string& problem :
         {wire_test::checkSnapshotFixture(fixtures), wire_test::checkReplayFixture(fixtures),
          std::string{sameMath ? "" : "gamekit/math.hpp gives other bits"}}) {
        if (!problem.empty()) {
            throw std::runtime_error{problem};
        }
    }
}

} // namespace

int main() try {
    requirePinnedResults();
    const std::filesystem::path path = u8"sc\u00E8ne.json";
    Scene scene;
    std::uint64_t states = 0;
    std::uint64_t saves = 0;
    while (scene.tickCount() < 1000) {
        scene.play(40);
        scene.playTwice(10);
        fold(states, scene.checksum());
        if (scene.tickCount() % 250 == 0) {
            for (const char letter : scene.saveAndLoad(path)) {
                fold(saves, static_cast<unsigned char>(letter));
            }
        }
    }
    std::filesystem::remove(path);
    std::printf("members %" PRIu64 "\nchecksum %016" PRIx64 "\nsaves %016" PRIx64 "\n", scene.memberCount(), states,
                saves);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
