#pragma once

#include "../ecs/world.hpp"
#include "../reflection/reflector.hpp"
#include "../schedule/phase_schedule.hpp"
#include "../state/schema.hpp"
#include "detail/imgui_build.hpp"
#include "detail/leader.hpp"
#include "options.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

namespace gamekit::imgui {

namespace detail {
class Windows;
}

/// Two Dear ImGui windows: one shows and edits a World, and one pauses it and goes back through its recent ticks.
/// It borrows the World and the Schema. Looking changes nothing.
class Inspector {
public:
    /// The first tick is number 0. Throws InvalidOperation if the options' schedule is running.
    Inspector(World& world, const Schema& schema, Options options = {}) {
        detail::gamekit_must_be_compiled_with_the_same_imgui_h_as_this_file({}); // so it stays in the game's file
        open(world, schema, std::move(options));
    }

    /// A temporary Schema would dangle.
    Inspector(World&, const Schema&&, Options = {}) = delete;

    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector() = default;

    /// Call it for each tick that is due. Unless the timeline is paused, it runs `step(number)`, records the result and
    /// returns true. After going back, the numbers go back too.
    bool tick(const std::function<void(std::uint64_t number)>& step);

    /// Call it between ImGui::NewFrame and ImGui::Render, while the windows are to be seen. What the user does takes
    /// effect before it returns. Throws InvalidOperation inside `tick`.
    void draw();

    /// Forgets the history, and makes `tick` the next number. Call it after the game has loaded or restored the World.
    /// Throws InvalidOperation inside `tick`.
    void restart(std::uint64_t tick);

    /// Shows a net::Session's figures and desyncs, and turns editing and the timeline off until the session is
    /// destroyed. Systems that were switched off run again. Throws InvalidOperation inside `tick`.
    template <detail::SessionLike Session>
    void follow(Session& session) {
        setLeader(detail::leaderOf(session, lastDesync()));
    }

    /// Makes the timeline span a net::Replay, and turns editing off, until the replay is destroyed. Open it first, and
    /// call its `step` through `tick`. Throws InvalidOperation inside `tick`.
    template <detail::ReplayLike Replay>
    void follow(Replay& replay) {
        setLeader(detail::leaderOf(replay, lastDesync()));
    }

    /// Shows this member, such as one that was clicked in the game.
    void select(EntityId member) noexcept;

    /// The member that is shown. It may be null or dead.
    [[nodiscard]] EntityId selected() const noexcept;

    /// Does what the Pause and Play button does. A session can't be paused.
    void setPaused(bool paused) noexcept;

    /// True while `tick` runs nothing.
    [[nodiscard]] bool isPaused() const noexcept;

    /// Its `describe` makes the fields of a key that is not state editable.
    [[nodiscard]] reflection::Reflector& reflector() noexcept;

    /// For a game whose schedule is not in the options: call these two from its tracer.
    void beginSpan(const ScheduleSpan& span);

    /// See beginSpan.
    void endSpan(const ScheduleSpan& span);

private:
    void open(World& world, const Schema& schema, Options&& options);

    void setLeader(detail::Leader leader);

    [[nodiscard]] detail::Desync& lastDesync() noexcept;

    std::shared_ptr<detail::Windows> windows_;
};

} // namespace gamekit::imgui

#ifndef GAMEKIT_COMPILED
#include "inspector.ipp"
#endif
