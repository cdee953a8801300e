#pragma once

#include "../../core/detail/fail.hpp"
#include "leader.hpp"

#include "../../reflection/reflector.hpp"
#include "../options.hpp"
#include "edit_log.hpp"
#include "history.hpp"
#include "system_times.hpp"
#include "system_waits.hpp"
#include "watches.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// Decides which ticks run, records them, and goes back. A tick's number stands for the state just before it runs.
class Timeline {
public:
    Timeline(World& world, const Schema& schema, const reflection::Reflector& reflector, const Options& options)
        : world_{&world}, schema_{&schema}, reflector_{&reflector}, options_{&options},
          history_{options.historyTicks, options.historyBytes}, edits_{options.historyBytes / 4} {}

    [[nodiscard]] std::uint64_t now() const noexcept { return now_; }
    [[nodiscard]] bool isPaused() const noexcept { return paused_; }
    [[nodiscard]] bool isLed() const noexcept { return leader_ && leader_->desyncs.isActive(); }
    [[nodiscard]] bool isSession() const noexcept { return isLed() && !leader_->seek; }
    [[nodiscard]] const History& history() const noexcept { return history_; }
    [[nodiscard]] const EditLog& edits() const noexcept { return edits_; }

    /// Only while `isSession`.
    [[nodiscard]] SessionFigures sessionFigures() const { return leader_->figures(); }

    /// Changes whenever what the history says of the present tick may have.
    [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }

    /// The range of `goTo`.
    [[nodiscard]] std::uint64_t first() const {
        return isReplay()                   ? leader_->firstTick()
               : history_.moments().empty() ? now_
                                            : (std::min)(now_, history_.moments().front().tick);
    }
    [[nodiscard]] std::uint64_t last() const {
        return isReplay()                   ? leader_->endTick()
               : history_.moments().empty() ? now_
                                            : (std::max)(now_, history_.moments().back().tick);
    }

    void requireBetweenTicks(const char* operation) const {
        if (ticking_) {
            gamekit::detail::fail<InvalidOperation>({operation}, "a tick is running; call this between ticks");
        }
    }

    void setPaused(bool paused) noexcept {
        paused_ = paused && !isSession();
        stepWanted_ = false;
    }

    void follow(Leader leader) {
        leader_ = std::move(leader);
        setPaused(paused_);
        switchedOff_.clear();
        if (isSession()) {
            triggers.list.clear();
        }
        restart(leader_->tick());
    }

    void restart(std::uint64_t tick) {
        history_.clear();
        edits_.clear();
        triggers.report.clear();
        for (Plot& plot : plots) {
            plot.samples.clear();
        }
        arriveAt(tick);
        triggers.arm(*reflector_);
    }

    /// Notices that the leader has moved by itself, or has been destroyed.
    void catchUp() {
        if (leader_ && !isLed()) {
            leader_.reset();
            setPaused(false);
            restart(now_);
        } else if (isSession()) {
            now_ = leader_->tick();
            samplePlots();
        } else if (leader_ && leader_->tick() != now_) {
            restart(leader_->tick());
        }
    }

    bool tick(const std::function<void(std::uint64_t)>& step) {
        requireBetweenTicks("Inspector::tick");
        catchUp();
        if (isSession()) {
            step(now_);
            return true;
        }
        if ((paused_ && !std::exchange(stepWanted_, false)) || (isReplay() && now_ == last())) {
            return false;
        }
        triggers.report.clear();
        look([] { return std::string{"code outside the tick"}; });
        if (!triggers.report.empty()) {
            paused_ = true;
            reportedAt_ = now_;
            onChanged();
            return false;
        }
        dropFuture();
        if (edited_ || history_.at(now_) == nullptr) {
            record();
        }
        {
            const Raised running{ticking_};
            edited_ = true; // if the step throws, the World is no longer as recorded
            step(now_);
            look([] { return std::string{"code outside the schedule"}; });
        }
        now_ = isLed() ? leader_->tick() : now_ + 1;
        if (!triggers.report.empty()) {
            paused_ = true;
            reportedAt_ = now_;
            triggers.arm(*reflector_);
        }
        record();
        return true;
    }

    /// Call it before the user changes the World, and hand the result to `onEdited` unless the change is refused.
    [[nodiscard]] Edit beginEdit() const {
        Edit edit{now_, {}, {}};
        // Without exceptions, a capture that is refused would end the game.
        if (history_.hasRoomFor(*world_) && !world_->hasPendingCommands() &&
            (GAMEKIT_DETAIL_EXCEPTIONS != 0 || schema_->audit(*world_).empty())) {
            static_cast<void>(refusalOf([&] { schema_->capture(*world_, edit.before); }));
        }
        return edit;
    }

    void onEdited(Edit edit) {
        onChanged();
        const History::Moment* const latest = history_.upTo(now_);
        edit.bytes =
            latest != nullptr ? reflection::memoryOf(edit.before, latest->snapshot) : reflection::memoryOf(edit.before);
        edits_.add(std::move(edit));
    }

    /// Returns to just before the last edit, and pauses if that is another tick. Gives what it could not undo, or "".
    std::string undo() {
        if (edits_.undoable() == nullptr) {
            return {};
        }
        schema_->restore(*world_, edits_.undoable()->before);
        const Edit edit = edits_.takeLast();
        setPaused(paused_ || edit.tick != now_);
        arriveAt(edit.tick);
        std::string lost = edit.mend ? edit.mend() : "";
        if (options_->onRestored) {
            options_->onRestored(now_);
        }
        onChanged();
        record();
        return lost;
    }

    [[nodiscard]] std::size_t switchedOffCount() const noexcept { return switchedOff_.size(); }

    [[nodiscard]] bool isSwitchedOff(const std::string& phase, std::size_t systemIndex) const {
        return !switchedOff_.empty() && switchedOff_.contains({phase, systemIndex});
    }

    void toggleSystem(const std::string& phase, std::size_t systemIndex) {
        if (switchedOff_.erase({phase, systemIndex}) == 0) {
            switchedOff_.emplace(phase, systemIndex);
        }
        dropFuture();
    }

    void stepForward() {
        setPaused(true);
        if (now_ < last()) {
            goTo(now_ + 1);
        } else {
            stepWanted_ = true;
        }
    }

    /// Pauses there. In a gap of the history, it goes on in the same direction.
    void goTo(std::uint64_t tick) {
        setPaused(true);
        tick = std::clamp(tick, first(), last());
        if (tick == now_ || isSession()) {
            return;
        }
        if (isReplay()) {
            seekReplay(tick);
        } else if (!restoreNear(tick)) {
            return;
        }
        if (options_->onRestored) {
            options_->onRestored(now_);
        }
        triggers.arm(*reflector_);
    }

    [[nodiscard]] bool isWatching(const Place& place) const noexcept {
        return covers(plots, place) || covers(triggers.list, place);
    }

    /// True if it watches any value of the member.
    [[nodiscard]] bool isWatching(EntityId member) const noexcept {
        const auto isOfMember = [member](const auto& watch) { return watch.place.member == member; };
        return std::any_of(plots.begin(), plots.end(), isOfMember) ||
               std::any_of(triggers.list.begin(), triggers.list.end(), isOfMember);
    }

    void togglePlot(const Place& place) {
        if (toggle(plots, place)) {
            plots.back().fillFrom(history_);
            if (edited_) {
                samplePlots();
            }
        }
    }

    void toggleTrigger(const Place& place) {
        if (toggle(triggers.list, place)) {
            triggers.arm(*reflector_);
        }
    }

    /// True if the World must be looked at after each system, to tell which one has changed a field.
    [[nodiscard]] bool looksAfterSystems() const noexcept { return ticking_ && !triggers.list.empty(); }

    void beginSpan(const ScheduleSpan& span) {
        lookAfter(span,
                  [&] { return span.isSystem ? "the flush before " + describe(span) : "code outside the schedule"; });
        times.begin(span);
    }

    void endSpan(const ScheduleSpan& span) {
        times.end(span);
        lookAfter(span, [&] { return span.isSystem ? describe(span) : "the flush after " + describe(span); });
    }

    std::vector<Plot> plots;
    Triggers triggers;
    SystemTimes times;
    SystemWaits waits;

private:
    class Raised {
    public:
        explicit Raised(bool& flag) noexcept : flag_{&flag} { flag = true; }
        Raised(const Raised&) = delete;
        Raised& operator=(const Raised&) = delete;
        ~Raised() { *flag_ = false; }

    private:
        bool* flag_;
    };

    static std::string describe(const ScheduleSpan& span) {
        const std::string phase = "phase \"" + std::string{span.phase} + '"';
        return span.isSystem ? "system \"" + systemName(span) + "\" in " + phase : phase;
    }

    [[nodiscard]] bool isReplay() const noexcept { return isLed() && leader_->seek; }

    template <class Culprit>
    void look(const Culprit& culprit) {
        triggers.look(*world_, *reflector_, [&] {
            return (ticking_ ? "In tick " : "Before tick ") + std::to_string(now_) + ", " + culprit();
        });
    }

    template <class Culprit>
    void lookAfter(const ScheduleSpan& span, const Culprit& culprit) {
        if (!looksAfterSystems()) {
            return;
        }
        // The options' schedule runs serially for us, but a game's own tracer may call while systems overlap.
        if (gamekit::detail::WorldAccess::core(*world_).storage.guard.systems() != nullptr) {
            overlapped_ = "a system that overlapped with others in " + describe({span.phase});
        } else if (const std::string group = std::exchange(overlapped_, {}); group.empty()) {
            look(culprit);
        } else {
            look([&] { return group + ", or " + culprit() + ","; });
        }
    }

    void arriveAt(std::uint64_t tick) noexcept {
        now_ = tick;
        edited_ = false;
        ++revision_;
    }

    /// What was recorded after the present no longer follows from it.
    void dropFuture() {
        history_.dropAfter(now_);
        edits_.keepWithin(first(), now_);
        for (Plot& plot : plots) {
            plot.dropFrom(now_ + 1);
        }
        if (reportedAt_ > now_) {
            triggers.report.clear();
        }
    }

    /// The World has changed between two ticks.
    void onChanged() {
        dropFuture();
        samplePlots();
        edited_ = true;
        ++revision_;
        triggers.arm(*reflector_);
    }

    void samplePlots() {
        for (Plot& plot : plots) {
            plot.sample(now_, reflector_->find(plot.place.member, plot.place.path), options_->historyTicks);
        }
    }

    void record() {
        history_.record(*schema_, *world_, now_);
        edits_.keepWithin(first(), now_);
        samplePlots();
        edited_ = false;
        ++revision_;
    }

    bool restoreNear(std::uint64_t tick) {
        if (edited_ || now_ == last()) { // the game may have changed the present between ticks
            record();
        }
        const History::Moment* const moment = tick < now_ ? history_.upTo(tick) : history_.from(tick);
        if (moment != nullptr) {
            schema_->restore(*world_, moment->snapshot);
            arriveAt(moment->tick);
        }
        return moment != nullptr;
    }

    /// Outside the history, it stops by the tick before, so that the changes can be shown.
    void seekReplay(std::uint64_t tick) {
        const std::uint64_t before = tick == first() ? tick : tick - 1;
        const bool known = history_.at(tick) != nullptr && history_.at(before) != nullptr;
        if (!known && history_.at(before) == nullptr) {
            leader_->seek(before);
            restart(before);
            record();
        }
        leader_->seek(tick);
        arriveAt(tick);
        if (!known) {
            record();
        }
    }

    World* world_;
    const Schema* schema_;
    const reflection::Reflector* reflector_;
    const Options* options_;
    History history_;
    EditLog edits_;
    std::set<std::pair<std::string, std::size_t>> switchedOff_; // by phase and ScheduleSpan::systemIndex
    std::optional<Leader> leader_;
    std::uint64_t now_ = 0;
    std::uint64_t revision_ = 0;
    std::uint64_t reportedAt_ = 0; // the tick at which the triggers' report paused the game
    std::string overlapped_;       // what has run since the last look, where none was possible
    bool paused_ = false;
    bool stepWanted_ = false;
    bool ticking_ = false;
    bool edited_ = false; // since the present was recorded
};

} // namespace gamekit::imgui::detail
