#pragma once

#include "inspector.hpp"

#include "detail/imgui_build.hpp"
#include "detail/windows.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
GAMEKIT_DETAIL_BODY void
gamekit::imgui::detail::gamekit_must_be_compiled_with_the_same_imgui_h_as_this_file(ThisDearImGui) noexcept {}

namespace gamekit::imgui {

GAMEKIT_DETAIL_BODY bool Inspector::tick(const std::function<void(std::uint64_t number)>& step) {
    return windows_->subject.timeline.tick(step);
}

GAMEKIT_DETAIL_BODY void Inspector::draw() {
    windows_->draw();
}

GAMEKIT_DETAIL_BODY void Inspector::restart(std::uint64_t tick) {
    windows_->subject.timeline.requireBetweenTicks("Inspector::restart");
    windows_->subject.timeline.restart(tick);
}

GAMEKIT_DETAIL_BODY void Inspector::select(EntityId member) noexcept {
    windows_->subject.select(member);
}

GAMEKIT_DETAIL_BODY EntityId Inspector::selected() const noexcept {
    return windows_->subject.selected;
}

GAMEKIT_DETAIL_BODY void Inspector::setPaused(bool paused) noexcept {
    windows_->subject.timeline.setPaused(paused);
}

GAMEKIT_DETAIL_BODY bool Inspector::isPaused() const noexcept {
    return windows_->subject.timeline.isPaused();
}

GAMEKIT_DETAIL_BODY reflection::Reflector& Inspector::reflector() noexcept {
    return windows_->subject.reflector;
}

GAMEKIT_DETAIL_BODY void Inspector::beginSpan(const ScheduleSpan& span) {
    windows_->subject.timeline.beginSpan(span);
}

GAMEKIT_DETAIL_BODY void Inspector::endSpan(const ScheduleSpan& span) {
    windows_->subject.timeline.endSpan(span);
}

GAMEKIT_DETAIL_BODY void Inspector::open(World& world, const Schema& schema, Options&& options) {
    windows_ = std::make_shared<detail::Windows>(world, schema, std::move(options));
    // It does nothing once the Inspector is gone, so either may outlive the other.
    const auto tracer = [weak = std::weak_ptr{windows_}](const ScheduleSpan& span, bool begins) {
        if (const std::shared_ptr<detail::Windows> windows = weak.lock()) {
            begins ? windows->subject.timeline.beginSpan(span) : windows->subject.timeline.endSpan(span);
        }
    };
    const auto beforePhase = [weak = std::weak_ptr{windows_}](const gamekit::detail::Phase& phase, bool& serial) {
        if (const std::shared_ptr<detail::Windows> windows = weak.lock()) {
            windows->subject.timeline.waits.note(phase);
            serial = windows->subject.timeline.looksAfterSystems();
        }
    };
    const auto beforeSystem = [weak = std::weak_ptr{windows_}](const gamekit::detail::ScheduledSystem& system,
                                                               bool& off) {
        const std::shared_ptr<detail::Windows> windows = weak.lock();
        off = windows && windows->subject.timeline.isSwitchedOff(system.phase->name, system.number);
    };
    if (PhaseSchedule* const schedule = windows_->subject.options.schedule) {
        gamekit::detail::ScheduleAccess::setInspector("Inspector", *schedule, {tracer, beforePhase, beforeSystem});
    }
}

GAMEKIT_DETAIL_BODY void Inspector::setLeader(detail::Leader leader) {
    windows_->subject.timeline.requireBetweenTicks("Inspector::follow");
    windows_->desync = {};
    windows_->subject.timeline.follow(std::move(leader));
}

GAMEKIT_DETAIL_BODY detail::Desync& Inspector::lastDesync() noexcept {
    return windows_->desync;
}

} // namespace gamekit::imgui
