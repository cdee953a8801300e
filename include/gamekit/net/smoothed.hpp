#pragma once

// For each member it keeps the two values that are drawn between, and the true one of the latest tick. A rollback
// changes only the true one, so nothing jumps. Each new tick then keeps a smaller share of the difference.

#include "../core/scoped_subscription.hpp"
#include "../ecs/world.hpp"
#include "detail/basics.hpp"
#include "detail/blending.hpp"
#include "detail/session/motion.hpp"
#include "limits.hpp"
#include "session.hpp"

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace gamekit::net {

/// How a Smoothed draws.
template <class T>
struct Smoothing {
    Seconds ease{0.15}; ///< How long a correction takes, from 0 to 10 s.

    /// A move or a correction that is longer than this is shown at once. All of the value's numbers count as its axes.
    double teleport = std::numeric_limits<double>::infinity();

    /// Gives the value that is `weight` of the way, which may be up to 2. Without one, each number moves in a line.
    std::function<T(const T& from, const T& to, float weight)> blend{};
};

/// One component's values as they should be drawn: between the last two ticks, and with what a rollback has corrected
/// eased in. It is no part of the state. It borrows the session's World, and may outlive the session. For a const
/// component it is a `Smoothed<const T>`.
template <class Component>
class Smoothed {
    using T = std::remove_const_t<Component>;
    static_assert(gamekit::detail::Describable<T> && std::is_copy_constructible_v<T> && std::is_copy_assignable_v<T>,
                  "a Smoothed copies and measures its values, so the component must be copyable and describable");

public:
    /// Throws MissingRegistration if the World has no store for the key.
    template <class Input, class Order>
    Smoothed(Session<Input, Order>& session, const ComponentKey<Component>& key,
             std::type_identity_t<Smoothing<T>> smoothing = {})
        : world_{&session.world()}, key_{&key}, smoothing_{std::move(smoothing)},
          easeTicks_{detail::ticksToEase(smoothing_.ease, smoothing_.teleport, session.tickRate())},
          subscription_{
              session.events().on(detail::kMotion, [this](const detail::Motion& motion) { follow(motion); })} {
        follow({detail::Motion::Kind::Restarted, session.tick()});
    }

    /// A temporary key would dangle.
    template <class Input, class Order>
    Smoothed(Session<Input, Order>&, const ComponentKey<Component>&&, std::type_identity_t<Smoothing<T>> = {}) = delete;

    Smoothed(const Smoothed&) = delete;
    Smoothed& operator=(const Smoothed&) = delete;

    /// What to draw after the session's last update. Throws as World::getRequired does.
    [[nodiscard]] T at(EntityId id) const {
        const T& value = world_->getRequired(id, *key_);
        return isTracked(id) ? blend(tracks_[id.index()]->from, tracks_[id.index()]->to, alpha_) : value;
    }

    /// Shows the member where it is, at once. Call it from a cue, for a teleport that its length doesn't give away.
    void snap(EntityId id) {
        if (const T* value = world_->get(id, *key_)) {
            begin(id, *value, tick_);
        }
    }

private:
    struct Track {
        EntityId id;
        std::uint64_t tick; // that ran next when the member was last seen
        T from;
        T to;
        T truth;
        std::uint32_t easing = 0; // ticks until `to` is the truth
        bool wasUndone = false;   // its birth, so that its id may be another's now
    };

    [[nodiscard]] bool isTracked(EntityId id) const noexcept {
        return id.index() < tracks_.size() && tracks_[id.index()] && tracks_[id.index()]->id == id &&
               tracks_[id.index()]->tick == tick_;
    }

    [[nodiscard]] T blend(const T& from, const T& to, float weight) const {
        if (smoothing_.blend) {
            return smoothing_.blend(from, to, weight);
        }
        T result = to;
        detail::blendNumbers(*gamekit::detail::describe<T>(), gamekit::detail::addressOf(from),
                             gamekit::detail::addressToWrite(result), weight);
        return result;
    }

    void follow(const detail::Motion& motion) {
        using enum detail::Motion::Kind;
        if (motion.kind == Updated) {
            alpha_ = motion.alpha;
            return;
        }
        if (motion.kind == Restarted) {
            tracks_.clear();
            tick_ = motion.tick;
        }
        for (std::size_t index = 0; motion.kind == Rewound && index < tracks_.size(); ++index) {
            if (std::optional<Track>& track = tracks_[index]) {
                track->wasUndone = track->wasUndone || !world_->isAlive(track->id);
            }
        }
        if (motion.tick >= tick_) {
            world_->query(*key_).each([&](EntityId id, const T& value) { see(id, value, motion.tick); });
            tick_ = motion.tick;
        }
    }

    void begin(EntityId id, const T& value, std::uint64_t tick) {
        if (id.index() >= tracks_.size()) {
            tracks_.resize(std::size_t{id.index()} + 1);
        }
        tracks_[id.index()] = Track{id, tick, value, value, value};
    }

    void see(EntityId id, const T& value, std::uint64_t tick) {
        if (!isTracked(id)) {
            return begin(id, value, tick);
        }
        Track& track = *tracks_[id.index()];
        const double distance =
            detail::distanceBetween(*gamekit::detail::describe<T>(), gamekit::detail::addressOf(track.truth),
                                    gamekit::detail::addressOf(value));
        if (!(distance <= (std::exchange(track.wasUndone, false) ? 0 : smoothing_.teleport))) {
            return begin(id, value, tick);
        }
        if (tick == tick_ && distance != 0) {
            track.easing = easeTicks_;
        } else if (tick != tick_) {
            track.from = track.to;
            if (track.easing > 1) {
                const T carried = blend(track.truth, blend(track.to, value, 0.5F), 2); // to + (value - truth)
                track.to = blend(carried, value, 1 / static_cast<float>(track.easing--));
            } else {
                track.to = value;
            }
        }
        track.truth = value;
        track.tick = tick;
    }

    const World* world_;
    const ComponentKey<Component>* key_;
    Smoothing<T> smoothing_;
    std::uint32_t easeTicks_;
    std::vector<std::optional<Track>> tracks_; // by index
    std::uint64_t tick_ = 0;
    float alpha_ = 0;
    ScopedSubscription subscription_;
};

} // namespace gamekit::net
