#pragma once

#include "../ecs/world.hpp"
#include "../net/replay.hpp"
#include "../net/session.hpp"
#include "../reflection/reflector.hpp"
#include "../schedule/phase_schedule.hpp"
#include "../state/schema.hpp"
#include "detail/windows.hpp"
#include "options.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

namespace gamekit::imgui {

/// Two Dear ImGui windows: one shows and edits a World, and one pauses it and goes back through its recent ticks.
/// It borrows the World and the Schema. Looking changes nothing.
class Inspector {
public:
    /// The first tick is number 0. Throws InvalidOperation if the options' schedule is running.
    Inspector(World& world, const Schema& schema, Options options = {})
        : windows_{std::make_shared<detail::Windows>(world, schema, std::move(options))} {
        if (PhaseSchedule* const schedule = windows_->subject.options.schedule) {
            gamekit::detail::ScheduleAccess::setInspector("Inspector", *schedule, tracer());
        }
    }

    /// A temporary Schema would dangle.
    Inspector(World&, const Schema&&, Options = {}) = delete;

    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector() = default;

    /// Call it for each tick that is due. Unless the timeline is paused, it runs `step(number)`, records the result and
    /// returns true. After going back, the numbers go back too.
    bool tick(const std::function<void(std::uint64_t number)>& step) { return timeline().tick(step); }

    /// Call it between ImGui::NewFrame and ImGui::Render, while the windows are to be seen. What the user does takes
    /// effect before it returns. Throws InvalidOperation inside `tick`.
    void draw() { windows_->draw(); }

    /// Forgets the history, and makes `tick` the next number. Call it after the game has loaded or restored the World.
    /// Throws InvalidOperation inside `tick`.
    void restart(std::uint64_t tick) {
        timeline().requireBetweenTicks("Inspector::restart");
        timeline().restart(tick);
    }

    /// Shows the session's figures and desyncs, and turns editing and the timeline off until the session is destroyed.
    /// Throws InvalidOperation inside `tick`.
    template <class Input>
    void follow(net::Session<Input>& session) {
        timeline().follow(
            {windows_->listenTo(&session.stats(), session.events()), [&session] { return session.tick(); }});
    }

    /// Makes the timeline span the replay, and turns editing off, until the replay is destroyed. Open it first, and
    /// call its `step` through `tick`. Throws InvalidOperation inside `tick`.
    template <class Input>
    void follow(net::Replay<Input>& replay) {
        timeline().follow({windows_->listenTo(nullptr, replay.events()), [&replay] { return replay.tick(); },
                           [&replay] { return replay.firstTick(); }, [&replay] { return replay.endTick(); },
                           [&replay](std::uint64_t to) { replay.seek(to); }});
    }

    /// Shows this member, such as one that was clicked in the game.
    void select(EntityId member) noexcept { windows_->subject.select(member); }

    /// The member that is shown. It may be null or dead.
    [[nodiscard]] EntityId selected() const noexcept { return windows_->subject.selected; }

    /// Does what the Pause and Play button does. A session can't be paused.
    void setPaused(bool paused) noexcept { timeline().setPaused(paused); }

    /// True while `tick` runs nothing.
    [[nodiscard]] bool isPaused() const noexcept { return windows_->subject.timeline.isPaused(); }

    /// Its `describe` makes the fields of a local component, or of another key that is not state, editable.
    [[nodiscard]] reflection::Reflector& reflector() noexcept { return windows_->subject.reflector; }

    /// For a game whose schedule is not in the options: call these two from its tracer.
    void beginSpan(const ScheduleSpan& span) { timeline().beginSpan(span); }

    /// See beginSpan.
    void endSpan(const ScheduleSpan& span) { timeline().endSpan(span); }

private:
    [[nodiscard]] detail::Timeline& timeline() noexcept { return windows_->subject.timeline; }

    /// It does nothing once the Inspector is gone, so either may outlive the other.
    [[nodiscard]] gamekit::detail::SpanCallback tracer() const {
        return [weak = std::weak_ptr{windows_}](const ScheduleSpan& span, bool begins) {
            if (const std::shared_ptr<detail::Windows> windows = weak.lock()) {
                begins ? windows->subject.timeline.beginSpan(span) : windows->subject.timeline.endSpan(span);
            }
        };
    }

    std::shared_ptr<detail::Windows> windows_;
};

} // namespace gamekit::imgui
