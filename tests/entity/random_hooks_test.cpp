#include "fixture.hpp"

#include <array>
#include <cstdint>
#include <deque>
#include <memory>

namespace random_hooks_test {

using namespace entity_fixture;

struct Tally {
    bool attached = false;
    bool active = false;
    bool disposed = false;
};

/// Makes random calls, also from inside the hooks that they cause, and counts the hooks that come out of turn.
class Storm {
public:
    explicit Storm(std::uint32_t seed) : random_{seed} {}

    void act() {
        try {
            callAtRandom();
        } catch (const Error&) {
            ++refusals;
        } catch (const Boom&) {
            ++booms;
        }
    }

    void insideHook() {
        if (calm_ || depth_ > 3) {
            return;
        }
        ++depth_;
        while (below(3) == 0) {
            act();
        }
        --depth_;
        if (below(20) == 0) {
            throw Boom{};
        }
    }

    void finish() {
        calm_ = true;
        queue_ = {};
        slots_ = {};
    }

    std::deque<Tally> tallies;
    int outOfTurn = 0;
    int refusals = 0;
    int booms = 0;

private:
    struct Probe {
        Storm* storm;
        Tally* tally;

        void onAttach(Entity& /*owner*/) const { flip(tally->attached, true); }
        void onActivate(Entity& /*owner*/) const { flip(tally->active, true); }
        void onDeactivate(Entity& /*owner*/) const { flip(tally->active, false); }
        void onDetach(Entity& /*owner*/) const { flip(tally->attached, false); }
        void onDispose(Entity& /*owner*/) const { flip(tally->disposed, true); }
        void onTick(Entity& /*owner*/, float /*delta*/) const {
            storm->outOfTurn += tally->active ? 0 : 1;
            storm->insideHook();
        }
        void onContextChanged(const ContextKeyBase& /*key*/) const { storm->insideHook(); }

        void flip(bool& flag, bool value) const {
            storm->outOfTurn += flag == value || tally->disposed ? 1 : 0;
            flag = value;
            storm->insideHook();
        }
    };

    std::size_t below(std::size_t bound) {
        random_ = (random_ * 1664525U) + 1013904223U;
        return (random_ >> 16) % bound;
    }

    Probe probe() { return {this, &tallies.emplace_back()}; }

    // Raw references, so that only the library keeps the targets alive during a call.
    void callAtRandom() {
        static constexpr ComponentKey<Probe> key{"probe"};
        EntityPtr& slot = slots_[below(slots_.size())];
        if (!slot || slot->state() == EntityState::Disposed) {
            slot = makeEntity();
            return;
        }
        Entity& entity = *slot;
        Entity* other = slots_[below(slots_.size())].get();
        switch (below(18)) {
        case 0:
            return entity.attach(other);
        case 1:
        case 2:
        case 3:
            return entity.reparent(other);
        case 4:
            return static_cast<void>(entity.detach());
        case 5:
            return entity.activate();
        case 6:
            return entity.deactivate();
        case 7:
            return entity.dispose();
        case 8:
            return slot.reset();
        case 9:
            return static_cast<void>(entity.replaceComponent(key, probe()));
        case 10:
            return static_cast<void>(entity.removeComponent(key));
        case 11:
            return static_cast<void>(entity.addEffect(probe(), 2));
        case 12:
            return entity.effects().tick(1);
        case 13:
            return entity.setContext(LEVEL, 1);
        case 14:
            return entity.disposeDeferred(queue_);
        case 15:
            return queue_.flush();
        case 16:
            entity.events().once(HIT, [this](int) { insideHook(); });
            return entity.events().publish(HIT, 1);
        default:
            if (const auto effects = entity.effects().list(); !effects.empty()) {
                entity.effects().remove(effects[below(effects.size())]);
            }
        }
    }

    std::uint32_t random_;
    int depth_ = 0;
    bool calm_ = false;
    EntityTeardownQueue queue_;
    std::array<EntityPtr, 8> slots_;
};

TEST_CASE("hooks alternate strictly under random calls that re-enter, drop owners and throw") {
    Storm storm{GENERATE(1U, 2U, 3U, 4U)};
    const auto previous = setDestructorErrorHandler([](std::exception_ptr) {}); // NOLINT(performance-*)
    for (int call = 0; call < 20'000; ++call) {
        storm.act();
    }
    storm.finish();
    setDestructorErrorHandler(previous);

    int unfinished = 0;
    for (const Tally& tally : storm.tallies) {
        unfinished += tally.attached || tally.active ? 1 : 0;
    }
    CHECK(unfinished == 0);
    CHECK(storm.outOfTurn == 0);
    CHECK(storm.refusals > 0);
    CHECK(storm.booms > 0);
}

} // namespace random_hooks_test
