#include "fixture.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace churn_test {

using namespace state_fixture;

using Numbers = std::vector<std::int64_t>;

class Random {
public:
    explicit Random(std::uint64_t seed) : state_{seed} {}

    std::size_t below(std::size_t bound) {
        state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
        return static_cast<std::size_t>(state_ >> 33) % bound;
    }

private:
    std::uint64_t state_;
};

int births = 0; // in all Worlds

struct Member {
    EntityId id;
    int birth;           // unique across all futures
    bool linked = false; // it may have a parent or be inactive; no other member is ever asked for its object
};

struct Checkpoint {
    Snapshot snapshot;
    std::vector<Member> members;
    Numbers state;
    std::uint64_t checksum;
};

/// Changes a World at random, and works out for itself who survives a restore.
class Churn : public Scene {
public:
    Churn(StoreKind storeKind, Registration order, bool observed) : Scene{storeKind, order}, observed_{observed} {
        definitions.define("rock").set(POS, {1, 1}).set(ARMOUR, 1);
        if (observed) {
            world.onAdded(HEALTH, [this](EntityId id, int&) { wrongCalls_ += heard_.insert(id).second ? 0 : 1; });
            world.onRemoved(HEALTH, [this](EntityId id, int&) { wrongCalls_ += heard_.erase(id) == 1 ? 0 : 1; });
        }
    }

    ~Churn() { world.dispose(); } // while the observers' set exists

    void add(std::size_t shape, int value) {
        const Pos pos{static_cast<float>(value), 0};
        const EntityId id = shape < 5   ? world.spawn(with(POS, pos), with(HEALTH, value))
                            : shape < 7 ? definitions.instantiate(world, "rock")
                            : shape < 8 ? world.spawn(with(NAME, std::to_string(value)), with(HEALTH, value))
                            : shape < 9 ? world.spawn(with(HEALTH, value), with(SPRITE, births))
                                        : world.idOf(world.createEntity());
        if (shape == 8) {
            sprites_.insert(births);
        }
        members_.push_back({id, births++});
    }

    void play(std::uint64_t seed, int steps) {
        Random random{seed};
        for (int step = 0; step < steps; ++step) {
            const std::size_t action = random.below(20);
            const int value = static_cast<int>(random.below(1000));
            Member& member = members_[random.below(members_.size())];
            Member& other = members_[random.below(members_.size())];
            if (action < 6) {
                add(random.below(10), value);
            } else if (world.isAlive(member.id) && world.isAlive(other.id)) {
                change(action, member, other, value);
            }
        }
        forgetDead();
    }

    /// Disposes a run of indices, which empties whole words and blocks.
    void cull(std::size_t first, std::size_t count) {
        for (const Member& member : members_) {
            if (member.id.index() >= first && member.id.index() < first + count && world.isAlive(member.id)) {
                world.disposeEntity(member.id);
            }
        }
        forgetDead();
    }

    /// Captures over an older snapshot, as a game's ring does.
    Checkpoint checkpoint() {
        Snapshot& reused = ring_[captures_++ % ring_.size()];
        schema.capture(world, reused);
        return {reused, members_, state(), checksum()};
    }

    void goTo(const Checkpoint& target) {
        std::set<int> wanted;
        std::set<int> sprites;
        std::map<int, EntityPtr> objects;
        for (const Member& member : target.members) {
            wanted.insert(member.birth);
        }
        for (const Member& member : members_) {
            if (sprites_.contains(member.birth) && wanted.contains(member.birth)) {
                sprites.insert(member.birth);
            }
            if (member.linked) {
                objects[member.birth] = object(member.id).share();
            }
        }
        restore(target.snapshot);
        members_ = target.members;
        sprites_ = std::move(sprites);
        REQUIRE((state() == target.state));
        CHECK(checksum() == target.checksum);
        checkSurvivors(std::move(objects));
        checkObservers();
    }

    /// All that the game can see, in visit order.
    Numbers state() {
        Numbers all{number(world.memberCount()), number(world.entityCount()),
                    number(world.query(HEALTH).activeOnly().count()), number(world.query(POS, HEALTH).count())};
        const auto note = [&](EntityId id, std::int64_t value) {
            all.push_back((((std::int64_t{id.index()} << 12) + id.generation()) << 20) + value);
        };
        for (const ComponentKey<int>* key : {&HEALTH, &ARMOUR}) {
            all.push_back(number(world.storeRequired(*key).size()));
            world.query(*key).each([&](EntityId id, int& value) { note(id, value); });
        }
        world.query(POS).each([&](EntityId id, Pos& pos) { note(id, static_cast<std::int64_t>(pos.x)); });
        world.query(NAME).each([&](EntityId id, std::string& name) { note(id, std::stoi(name)); });
        for (const Member& member : members_) {
            note(member.id, world.isAlive(member.id) ? number(world.definitionOf(member.id).size()) : -1);
            if (member.linked && world.isAlive(member.id)) {
                note(member.id, object(member.id).state() == EntityState::Active ? 1 : 0);
                for (Entity& child : object(member.id).children()) {
                    note(world.idOf(child), 2);
                }
            }
        }
        return all;
    }

    void checkDisposalEmptiesEveryStore() {
        cull(0, std::size_t{1} << 30);
        CHECK(values() == "0/0 health0 armour0");
        CHECK(world.storeRequired(SPRITE).size() == 0);
        checkObservers();
    }

private:
    static std::int64_t number(std::size_t size) { return static_cast<std::int64_t>(size); }

    void forgetDead() {
        std::erase_if(members_, [&](const Member& member) { return !world.isAlive(member.id); });
    }

    void change(std::size_t action, Member& member, Member& other, int value) {
        if (action < 11) {
            world.disposeEntity(member.id);
        } else if (action < 14) {
            world.set(member.id, action == 11 ? HEALTH : ARMOUR, value);
        } else if (action < 16) {
            world.removeComponent(member.id, action == 14 ? HEALTH : ARMOUR);
        } else if (action == 16) {
            world.set(member.id, NAME, std::to_string(value));
        } else if (action == 17) {
            world.set(member.id, SPRITE, member.birth);
            sprites_.insert(member.birth);
        } else {
            // Only the oldest members are linked, so that trees grow and get rearranged.
            const std::size_t few = members_.size() < 40 ? members_.size() : 40;
            link(members_[member.id.index() % few], members_[other.id.index() % few], value % 4);
        }
    }

    void link(Member& member, Member& parent, int how) {
        if (!world.isAlive(member.id) || !world.isAlive(parent.id)) {
            return;
        }
        member.linked = parent.linked = true;
        Entity& entity = object(member.id);
        const Entity* above = &object(parent.id);
        while (above != nullptr && above != &entity) {
            above = above->parent();
        }
        if (how == 0) {
            entity.detach();
        } else if (how == 1 && entity.parent() == nullptr) {
            entity.activate();
        } else if (above == nullptr) {
            entity.reparent(object(parent.id));
        }
    }

    void checkSurvivors(std::map<int, EntityPtr> objects) {
        int wrongSprites = 0;
        int wrongObjects = 0;
        for (const Member& member : members_) {
            const int* const sprite = world.get(member.id, SPRITE);
            const int expected = sprites_.contains(member.birth) ? member.birth : -1;
            wrongSprites += (sprite != nullptr ? *sprite : -1) == expected ? 0 : 1;
            if (const auto kept = objects.extract(member.birth)) {
                wrongObjects += world.resolve(member.id) == kept.mapped().get() ? 0 : 1;
            }
        }
        for (const auto& abandoned : objects) {
            wrongObjects += abandoned.second->state() == EntityState::Disposed ? 0 : 1;
        }
        CHECK(wrongSprites == 0);
        CHECK(wrongObjects == 0);
        CHECK(world.storeRequired(SPRITE).size() == sprites_.size());
        CHECK(world.query(SPRITE).count() == sprites_.size());
    }

    void checkObservers() {
        std::size_t known = 0;
        world.query(HEALTH).each([&](EntityId id, int&) { known += heard_.count(id); });
        CHECK(known == heard_.size());
        CHECK(known == (observed_ ? world.storeRequired(HEALTH).size() : 0));
        CHECK(wrongCalls_ == 0);
    }

    bool observed_;
    std::array<Snapshot, 3> ring_;
    std::size_t captures_ = 0;
    std::vector<Member> members_;
    std::set<int> sprites_; // the births that should have one
    std::set<EntityId> heard_;
    int wrongCalls_ = 0;
};

struct Setup {
    StoreKind kind;
    bool observed;
    int population;
    int rounds;
};

void churn(const Setup& setup, std::uint64_t seed) {
    CAPTURE(setup.kind, setup.observed, setup.population, seed);
    Churn game{setup.kind, Registration::Forwards, setup.observed};
    Random random{seed};
    const int steps = 40 + (setup.population / 10);
    game.add(0, 0);
    std::vector<Checkpoint> checkpoints{game.checkpoint()};
    for (int count = 0; count < setup.population; ++count) {
        game.add(random.below(10), count);
    }
    for (int round = 0; round < setup.rounds; ++round) {
        CAPTURE(round);
        const std::uint64_t inputs = random.below(1000000);
        checkpoints.push_back(game.checkpoint());
        game.play(inputs, steps);
        const Checkpoint future = game.checkpoint();
        if (round % 2 == 1) {
            game.cull(random.below(4000), 3000);
            game.world.shrinkToFit();
        }
        game.goTo(checkpoints.back());
        game.play(inputs, steps);
        REQUIRE((game.state() == future.state));
        checkpoints.push_back(future);
        game.goTo(checkpoints[round == 1 ? 0 : random.below(checkpoints.size())]);
        game.add(random.below(10), 0);
        game.play(inputs + 1, steps);
        game.goTo(checkpoints[1 + random.below(checkpoints.size() - 1)]);
    }
    Churn peer{StoreKind::Paged, Registration::Backwards, setup.observed};
    peer.add(7, 0);
    peer.goTo(game.checkpoint());
    game.play(seed, steps);
    peer.play(seed, steps);
    CHECK(peer.checksum() == game.checksum());
    CHECK(peer.trees() == game.trees());
    game.checkDisposalEmptiesEveryStore();
    peer.checkDisposalEmptiesEveryStore();
}

TEST_CASE("thousands of members in several blocks and shapes are restored after random churn") {
    churn({StoreKind::Paged, false, 4500, 4}, 1);
    churn({StoreKind::Paged, true, 2500, 2}, 2);
    churn({StoreKind::Pooled, false, 2500, 2}, 3);
}

TEST_CASE("a small World is restored across many random futures") {
    const StoreKind kind = ANY_STORE_KIND;
    churn({kind, false, 60, 10}, 4 + static_cast<std::uint64_t>(kind));
    churn({kind, true, 60, 4}, 7 + static_cast<std::uint64_t>(kind));
}

} // namespace churn_test
