#pragma once

#include "basics.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace model::naive {

template <class Entity>
struct Effect {
    using Hook = void (Probe<Entity>::*)(Entity&);

    /// Runs a hook unless the effect has had it. An ended effect only leaves.
    void advance(Hook hook, Errors& errors) {
        const bool entering = hook == &Probe<Entity>::onAttach || hook == &Probe<Entity>::onActivate;
        bool& flag = hook == &Probe<Entity>::onAttach || hook == &Probe<Entity>::onDetach ? attached : active;
        if (flag != entering && !(entering && ended)) {
            flag = entering;
            errors.run([&] { (charm.*hook)(*host); });
        }
    }

    void end(Errors& errors) {
        ended = true;
        advance(&Probe<Entity>::onDeactivate, errors);
        advance(&Probe<Entity>::onDetach, errors);
        errors.run([&] { charm.onDispose(*host); });
    }

    Charm<Entity> charm;
    Entity* host = nullptr;
    std::optional<std::uint32_t> ticks;
    bool attached = false;
    bool active = false;
    bool ended = false;
};

template <class Entity>
struct EffectHandle {
    [[nodiscard]] bool hasEnded() const { return !effect || effect->ended; }
    [[nodiscard]] std::optional<std::uint32_t> remainingTicks() const { return hasEnded() ? 0U : effect->ticks; }

    std::shared_ptr<Effect<Entity>> effect;
};

/// One entity's effects, oldest first.
template <class Entity>
class Effects {
public:
    using Handle = EffectHandle<Entity>;
    using Hook = typename Effect<Entity>::Hook;

    explicit Effects(Entity& host) : host_{host} {}

    [[nodiscard]] std::size_t size() const {
        return static_cast<std::size_t>(
            std::count_if(all_.begin(), all_.end(), [](const Handle& handle) { return !handle.hasEnded(); }));
    }

    Handle add(const Charm<Entity>& charm, std::optional<std::uint32_t> ticks, bool attached, bool active) {
        const Handle handle{std::make_shared<Effect<Entity>>(Effect<Entity>{charm, &host_, ticks})};
        all_.push_back(handle);
        const typename Entity::Freeze freeze{host_};
        Errors errors;
        if (attached) {
            handle.effect->advance(&Probe<Entity>::onAttach, errors);
        }
        if (active) {
            handle.effect->advance(&Probe<Entity>::onActivate, errors);
        }
        errors.rethrow();
        return handle;
    }

    bool remove(const Handle& handle) {
        if (handle.hasEnded() || handle.effect->host != &host_) {
            return false;
        }
        Errors errors;
        end(*Handle{handle}.effect, errors);
        errors.rethrow();
        return true;
    }

    void tick(float delta) {
        const auto alive = host_.share();
        Errors errors;
        each(false, [&](Effect<Entity>& effect) {
            if (effect.active && host_.state() == gamekit::EntityState::Active) {
                errors.run([&] { effect.charm.onTick(host_, delta); });
                if (!effect.ended && effect.ticks && --*effect.ticks == 0) {
                    end(effect, errors);
                }
            }
        });
        errors.rethrow();
    }

    void run(Hook hook, bool reversed, Errors& errors) {
        each(reversed, [&](Effect<Entity>& effect) {
            hook == &Probe<Entity>::onDispose ? effect.end(errors) : effect.advance(hook, errors);
        });
    }

    /// Visits the effects that exist now and have not ended by their turn.
    template <class Visit>
    void each(bool reversed, const Visit& visit) {
        for (const Handle& handle : reversed ? std::vector<Handle>{all_.rbegin(), all_.rend()} : all_) {
            if (!handle.hasEnded()) {
                visit(*handle.effect);
            }
        }
    }

private:
    void end(Effect<Entity>& effect, Errors& errors) {
        const typename Entity::Freeze freeze{host_};
        effect.end(errors);
    }

    Entity& host_;
    std::vector<Handle> all_;
};

} // namespace model::naive
