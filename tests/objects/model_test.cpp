// A World that just runs is the model for one that is rolled back, one that is sent and one that is saved.
//
//   GAMEKIT_SIEGE_SEEDS   how many games to play (default: 4)

#include "siege.hpp"
#include "support/catch.hpp"

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <memory>
#include <string>
#include <utility>

namespace objects_model_test {

using namespace siege;

/// Goes back a few ticks now and then, perhaps from a future that never comes.
class RolledBack {
public:
    RolledBack(std::uint64_t seed, math::Random& random) : game{seed}, random_{&random} {}

    void step() {
        run();
        if (random_->chance(0.4F)) {
            const auto back = random_->between<std::size_t>(1, past_.size());
            for (int wrong = random_->between(0, 5); wrong > 0; --wrong) {
                game.step(random_->next());
            }
            game.schema.restore(game.world, past_[past_.size() - back]);
            REQUIRE(game.schema.checksum(game.world) == game.schema.checksum(past_[past_.size() - back]));
            for (std::size_t count = 0; count < back; ++count) {
                if (random_->chance(0.5F)) { // an older snapshot knows other objects, and must do as well
                    game.schema.capture(game.world, past_[past_.size() - back + count]);
                }
                game.step(0);
            }
        }
    }

    void reload(int edition) {
        game.reload(edition);
        past_.clear();
    }

    Siege game;

private:
    void run() {
        Snapshot next;
        if (past_.size() == 8) {
            next = std::move(past_.front());
            past_.pop_front();
        }
        game.schema.capture(game.world, next);
        past_.push_back(std::move(next));
        game.step(0);
    }

    math::Random* random_;
    std::deque<Snapshot> past_;
};

/// Passes the state to a new World, or to the same one after that has gone astray.
void carry(std::unique_ptr<Siege>& game, bool overWire, int edition, math::Random& random) {
    Snapshot snapshot;
    game->schema.capture(game->world, snapshot);
    const auto bytes = game->wire.encode(snapshot);
    const std::string text = overWire ? "" : game->format.save(game->world);
    if (random.chance(0.5F)) {
        game = std::make_unique<Siege>(0, edition);
    }
    game->step(random.next());
    if (overWire) {
        game->wire.setReceiver(game->world).decode(bytes, snapshot);
        game->schema.restore(game->world, snapshot);
    } else {
        game->format.load(game->world, text);
    }
}

TEST_CASE("A World that is rolled back, sent or saved at random matches one that just runs") {
    const char* const wanted = std::getenv("GAMEKIT_SIEGE_SEEDS");
    for (std::uint64_t seed = 1; seed <= (wanted != nullptr ? std::stoull(wanted) : 4); ++seed) {
        math::Random random{~seed};
        Siege model{seed};
        RolledBack rolled{seed, random};
        auto sent = std::make_unique<Siege>(seed);
        auto saved = std::make_unique<Siege>(seed);
        for (int tick = 0, edition = 1; tick < 120; ++tick) {
            CAPTURE(seed, tick);
            if (random.chance(0.04F)) {
                rolled.reload(++edition);
                for (Siege* const game : {&model, sent.get(), saved.get()}) {
                    game->reload(edition);
                }
            }
            rolled.step();
            for (Siege* const game : {&model, sent.get(), saved.get()}) {
                game->step(0);
            }
            if (random.chance(0.2F)) {
                carry(sent, true, edition, random);
            }
            if (random.chance(0.2F)) {
                carry(saved, false, edition, random);
            }
            if (random.chance(0.3F)) { // this builds every object
                const std::string expected = model.describe();
                REQUIRE(rolled.game.describe() == expected);
                REQUIRE(sent->describe() == expected);
                REQUIRE(saved->describe() == expected);
            }
            const std::uint64_t checksum = model.schema.checksum(model.world);
            REQUIRE(rolled.game.schema.checksum(rolled.game.world) == checksum);
            REQUIRE(sent->schema.checksum(sent->world) == checksum);
            REQUIRE(saved->world.getRequiredContext(TRAIL) == model.world.getRequiredContext(TRAIL));
        }
        CHECK(model.world.getRequiredContext(BIRTHS) > 20);
    }
}

} // namespace objects_model_test
