#pragma once

#include "systems.hpp"

#include <array>
#include <random>

namespace random_schedules {

using namespace parallel_systems;

inline constexpr std::array<ComponentKey<unsigned>, 5> VALUES{
    ComponentKey<unsigned>{"paged"}, ComponentKey<unsigned>{"later"}, ComponentKey<unsigned>{"rare"},
    ComponentKey<unsigned>{"pooled"}, ComponentKey<unsigned>{"custom"}};
inline constexpr std::array<ContextKey<unsigned>, 2> TOTALS{ContextKey<unsigned>{"even"}, ContextKey<unsigned>{"odd"}};
inline constexpr RelationKey FOLLOWS{"follows"};

/// A World and a random schedule. No two of its operations commute, so any change of order shows in the checksum.
class RandomGame {
public:
    /// Without `declares` it is the same game, as it would be written for one thread.
    RandomGame(unsigned seed, bool declares, Executor executor) : dice_{seed}, executor_{std::move(executor)} {
        factory_.use(VALUES[4]);
        world_.registerStore(VALUES[3], StoreLayout::Pooled);
        for (const auto& key : VALUES) {
            schema_.add(key);
        }
        schema_.add(TOTALS[0]).add(TOTALS[1]).add(FOLLOWS).registerStores(world_);
        world_.setContext(TOTALS[0], 0);
        world_.setContext(TOTALS[1], 1);
        definitions_.define("part").set(VALUES[2], 5);
        definitions_.define("whole").set(VALUES[0], 6).child("part");
        for (unsigned number = 0; number < 120; ++number) {
            const EntityId id = world_.spawn(with(VALUES[0], number));
            for (std::size_t more = 0; more < 4; ++more) {
                world_.set(id, VALUES[roll(5)], roll(1000));
            }
        }
        schedule_.addPhase("first", {}, roll(2) == 0);
        schedule_.addPhase("second", {"first"}, true);
        for (unsigned count = 4 + roll(20); count > 0; --count) {
            addSystem(declares);
        }
    }

    /// The checksum after each of some ticks.
    std::vector<std::uint64_t> play() {
        std::vector<std::uint64_t> checksums;
        for (std::uint64_t tick = 0; tick < 4; ++tick) {
            runOn(executor_, schedule_, world_, tick);
            checksums.push_back(schema_.checksum(world_));
        }
        return checksums;
    }

private:
    struct Rule {
        const ComponentKey<unsigned>* edited;
        const ComponentKey<unsigned>* read;
        const ContextKey<unsigned>* total;
        unsigned salt;
    };

    unsigned roll(unsigned sides) { return static_cast<unsigned>(dice_() % sides); }

    void addSystem(bool declares) {
        const unsigned first = roll(5);
        const Rule rule{&VALUES[first], &VALUES[(first + 1 + roll(4)) % 5], &TOTALS[roll(2)], roll(1000)};
        const unsigned kind = roll(14);
        const SystemHandle system =
            schedule_.addSystem(roll(4) == 0 ? "first" : "second", just([this, rule, kind] { act(rule, kind); }));
        const bool conditional = roll(4) == 0;
        if (conditional) {
            system.runIf([rule](const World& world) { return world.getRequiredContext(*rule.total) % 3 != 0; });
        }
        if (kind == 13) {
            system.exclusive();
        } else if (declares && kind != 12) {
            system.reads(*rule.read);
            conditional ? system.reads(*rule.total) : system;
            kind < 7 ? system.writes(*rule.edited).reads(FOLLOWS) : kind < 9 ? system.writes(*rule.total) : system;
        }
    }

    void act(const Rule& rule, unsigned kind) {
        const World& reader = world_;
        const auto edit = [&](EntityId id, unsigned& value, const unsigned* other) {
            const unsigned* const leaders = reader.get(reader.targetOf(id, FOLLOWS), *rule.read);
            value = (value * 31) + rule.salt + (other != nullptr ? *other : 0) + (leaders != nullptr ? *leaders : 0);
            defer(rule, id, value);
        };
        if (kind < 4) {
            world_.query(*rule.edited).optional(*rule.read).each(edit);
        } else if (kind < 7) {
            world_.query(*rule.edited).optional(*rule.read).eachParallel(executor_ ? executor_ : inOrder, edit);
        } else if (kind < 9) {
            unsigned& total = world_.getRequiredContext(*rule.total);
            world_.query(*rule.read).each([&](unsigned value) { total = (total * 7) + value; });
        } else if (kind < 12) {
            reader.query(*rule.read).each([&](EntityId id, unsigned value) { defer(rule, id, value + rule.salt); });
        } else if (kind == 12) {
            world_.deferSetComponent(world_.deferSpawn(), *rule.edited, ++world_.getRequiredContext(*rule.total));
        } else {
            world_.spawn(with(*rule.edited, static_cast<unsigned>(world_.memberCount())));
        }
    }

    void defer(const Rule& rule, EntityId id, unsigned value) {
        // clang-format off
        switch (value % 101) {
        case 0: return world_.deferSpawnNoId(with(*rule.edited, value), with(*rule.read, rule.salt));
        case 1: return definitions_.deferInstantiateNoId(world_, "whole", with(*rule.read, value));
        case 2: case 3: return world_.deferDisposeEntity(id);
        case 4: return world_.deferRemoveComponent(id, *rule.read);
        case 5: case 6: return world_.deferRelate(id, FOLLOWS, world_.query(*rule.read).first());
        case 7: case 8: return world_.deferSetComponent(world_.query().first(), VALUES[value % 5], value);
        case 9: return std::this_thread::yield();
        default: return;
        }
        // clang-format on
    }

    std::mt19937 dice_;
    Executor executor_;
    MapStoreFactory factory_;
    World world_{factory_};
    Schema schema_;
    Definitions definitions_;
    PhaseSchedule schedule_;
};

inline void checkSchedules(unsigned firstSeed, unsigned count, const std::vector<Executor>& executors) {
    for (unsigned seed = firstSeed; seed < firstSeed + count; ++seed) {
        const std::vector<std::uint64_t> expected = RandomGame{seed, false, nullptr}.play();
        for (std::size_t number = 0; number < executors.size(); ++number) {
            CAPTURE(seed, number);
            CHECK(RandomGame{seed, true, executors[number]}.play() == expected);
        }
    }
}

} // namespace random_schedules
