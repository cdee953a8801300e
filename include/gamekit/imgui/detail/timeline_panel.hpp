#pragma once

#include "../../reflection/snapshots.hpp"
#include "input_fields.hpp"
#include "subject.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// The controls of time, the watched fields, and what the last tick changed.
class TimelinePanel {
public:
    explicit TimelinePanel(Subject& subject) noexcept : subject_{&subject}, timeline_{&subject.timeline} {}

    void draw() {
        if (timeline_->isSession()) {
            showHint("Tick " + std::to_string(timeline_->now()) + ". A session can't be paused or edited.");
            drawWatches();
            return;
        }
        drawControls();
        if (!timeline_->history().trouble().empty()) {
            showWrapped(timeline_->history().trouble(), kWarningColor);
        }
        if (!timeline_->triggers.report.empty()) {
            showWrapped(timeline_->triggers.report, kWarningColor);
        }
        if (const std::size_t count = timeline_->switchedOffCount(); count != 0) {
            showWrapped(std::to_string(count) + (count == 1 ? " system is" : " systems are") + " switched off.",
                        kEditColor);
        }
        if (ImGui::BeginChild("watches", {ImGui::GetContentRegionAvail().x * 0.42F, 0})) {
            drawWatches();
        }
        ImGui::EndChild();
        ImGui::SameLine();
        if (ImGui::BeginChild("changes")) {
            drawEdits();
            drawChanges();
        }
        ImGui::EndChild();
    }

private:
    static constexpr std::size_t kMostChanges = 1000;
    static constexpr std::size_t kMostEdits = 4;
    static constexpr std::uint32_t kAllListed = UINT32_MAX;

    void goTo(std::uint64_t tick) {
        subject_->later([timeline = timeline_, tick] { timeline->goTo(tick); });
    }

    void drawControls() {
        if (ImGui::Button(timeline_->isPaused() ? "Play###pause" : "Pause###pause", {ems(4), 0})) {
            timeline_->setPaused(!timeline_->isPaused());
        }
        const std::uint64_t first = timeline_->first();
        const std::uint64_t last = timeline_->last();
        std::uint64_t tick = timeline_->now();
        ImGui::SameLine();
        if (const EnabledIf enabled{tick != first}; ImGui::Button("Back")) {
            goTo(tick - 1);
        }
        ImGui::SameLine();
        if (ImGui::Button("Step")) {
            subject_->later([timeline = timeline_] { timeline->stepForward(); });
        }
        if (subject_->isEditable()) {
            ImGui::SameLine();
            drawUndo();
        }
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-ems(4.5F));
        if (fields_.slider("tick %llu", tick, first, last, subject_->message)) {
            goTo(tick);
        }
        ImGui::SameLine();
        ImGui::TextDisabled("%s", bytesText(timeline_->history().bytes()).c_str());
    }

    void drawUndo() {
        const Edit* const edit = timeline_->edits().undoable();
        const EnabledIf enabled{edit != nullptr};
        if (ImGui::Button("Undo")) {
            subject_->undo();
        }
        if (edit != nullptr && ImGui::IsItemHovered()) {
            ImGui::SetTooltip("Back to tick %s, before you %s", std::to_string(edit->tick).c_str(),
                              oneLine(edit->text).c_str());
        }
    }

    /// The latest first, since there may be more than fit.
    void drawEdits() const {
        std::size_t count = 0;
        const auto& edits = timeline_->edits().all();
        for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
            if (edit->tick == timeline_->now() && ++count <= kMostEdits) {
                showWrapped("You " + edit->text, kEditColor);
            }
        }
        if (count > kMostEdits) {
            showText("and made " + std::to_string(count - kMostEdits) + " more", kEditColor);
        }
    }

    /// False if the watch is to go.
    bool drawHeading(const char* kind, const Place& place, const std::string& value) {
        const IdScope byKind{kind};
        const IdScope byPlace{place.text()};
        const bool dropped = ImGui::SmallButton("x");
        ImGui::SameLine();
        const std::string owner = place.member ? subject_->shortTitleOf(place.member) + ' ' : "";
        showLink(*subject_, place.member, kind + owner + place.path + value);
        return !dropped;
    }

    void drawWatches() {
        if (timeline_->plots.empty() && timeline_->triggers.list.empty()) {
            showHint(timeline_->isSession() ? "Right-click a field's name to plot it."
                                            : "Right-click a field's name to plot it, or to pause when it changes.");
        }
        std::erase_if(timeline_->triggers.list, [this](const Triggers::Trigger& trigger) {
            return !drawHeading("pause on ", trigger.place, {});
        });
        std::erase_if(timeline_->plots, [this](const Plot& plot) {
            const std::string value = subject_->reflector.find(plot.place.member, plot.place.path).text();
            const bool kept = drawHeading("", plot.place, " = " + value);
            drawPlot(plot);
            return !kept;
        });
    }

    /// A click goes to that tick.
    void drawPlot(const Plot& plot) {
        if (plot.samples.empty()) {
            return;
        }
        const IdScope scope{plot.place.text()};
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 size{(std::max)(ImGui::GetContentRegionAvail().x, ems(4)), ems(4)};
        const std::uint64_t first = plot.samples.front().tick;
        const auto ticks = static_cast<float>((std::max)(plot.samples.back().tick - first, std::uint64_t{1}));
        ImGui::InvisibleButton("##plot", size);
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
            const float share = std::clamp((ImGui::GetMousePos().x - corner.x) / size.x, 0.0F, 1.0F);
            const Plot::Sample& pointed = plot.from(first + static_cast<std::uint64_t>(std::llround(share * ticks)));
            ImGui::SetTooltip("%.7g at tick %s", pointed.number, std::to_string(pointed.tick).c_str());
            if (ImGui::IsItemActive() && !timeline_->isSession()) {
                goTo(pointed.tick);
            }
        }

        const auto [lowest, highest] =
            std::minmax_element(plot.samples.begin(), plot.samples.end(),
                                [](const Plot::Sample& a, const Plot::Sample& b) { return a.number < b.number; });
        const double middle = (lowest->number / 2) + (highest->number / 2); // halves, so that nothing overflows
        const double reach = highest->number > middle ? highest->number - middle : 1;
        const auto pointOf = [&](std::uint64_t tick, double number) {
            return ImVec2{corner.x + (size.x * static_cast<float>(tick - first) / ticks),
                          corner.y + (size.y * static_cast<float>(0.5 - (0.45 * (number - middle) / reach)))};
        };
        ImDrawList& canvas = *ImGui::GetWindowDrawList();
        canvas.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_FrameBg));
        for (std::size_t start = 0, position = 1; position < plot.samples.size(); ++position) {
            const Plot::Sample& from = plot.samples[start];
            const Plot::Sample& to = plot.samples[position];
            const bool staysLevel = position + 1 < plot.samples.size() && from.number == to.number &&
                                    to.number == plot.samples[position + 1].number;
            if (!staysLevel) { // lines shorter than a pixel look ragged
                canvas.AddLine(pointOf(from.tick, from.number), pointOf(to.tick, to.number), kWarningColor);
                start = position;
            }
        }
        const auto mark = [&](std::uint64_t tick, ImU32 color) {
            if (tick >= first && tick <= plot.samples.back().tick) {
                const float x = pointOf(tick, middle).x;
                canvas.AddLine({x, corner.y}, {x, corner.y + size.y}, color);
            }
        };
        for (const Edit& edit : timeline_->edits().all()) {
            mark(edit.tick, kEditColor);
        }
        if (timeline_->now() < plot.samples.back().tick) {
            mark(timeline_->now(), ImGui::GetColorU32(ImGuiCol_Text));
        }
        ImGui::TextDisabled("from %.6g to %.6g", lowest->number, highest->number);
    }

    void drawChanges() {
        const History::Moment* const after = timeline_->history().at(timeline_->now());
        const History::Moment* const before = timeline_->history().at(timeline_->now() - 1);
        if (before == nullptr || after == nullptr) {
            showHint("The tick before this one is not recorded.");
            return;
        }
        const Edit* const edit = timeline_->edits().firstAt(after->tick);
        const bool isMixed = edit != nullptr && edit->before.empty();
        const Snapshot& result = edit != nullptr && !isMixed ? edit->before : after->snapshot;
        ImGui::AlignTextToFramePadding();
        showText("Changed by tick " + std::to_string(before->tick) + (isMixed ? " or by you" : ""));
        if (subject_->selected) {
            ImGui::SameLine();
            ImGui::Checkbox("selected only", &selectedOnly_);
        }
        const auto only = subject_->selected && selectedOnly_ ? std::optional{subject_->selected} : std::nullopt;
        if (!only && !timeline_->isPaused()) { // comparing all may take many frames
            showHint("Pause, or select a member.");
            return;
        }
        if (const Listing wanted{timeline_->revision(), only}; std::exchange(listed_, wanted) != wanted) {
            changes_.clear();
            nextIndex_ = 0;
        }
        if (const std::string refusal = refusalOf([&] { listMore(before->snapshot, result, only); });
            !refusal.empty()) {
            showHint(refusal);
            return;
        }
        const std::vector<const Difference*> rows = watchedFirst();
        if (ImGui::BeginChild("list", {0, 0}, {}, ImGuiWindowFlags_HorizontalScrollbar)) {
            eachVisibleRow(rows.size(), [&](std::size_t position) { drawChange(*rows[position], !only); });
            if (nextIndex_ != kAllListed) {
                showHint("Comparing...");
            } else if (changes_.empty() || changes_.size() == kMostChanges) {
                showHint(changes_.empty() ? "Nothing." : "There may be more. Select a member.");
            }
        }
        ImGui::EndChild();
    }

    // std::stable_partition makes clang warn inside libstdc++ 12.
    [[nodiscard]] std::vector<const Difference*> watchedFirst() const {
        std::vector<const Difference*> watched;
        std::vector<const Difference*> others;
        for (const Difference& change : changes_) {
            (isWatched(change) ? watched : others).push_back(&change);
        }
        watched.insert(watched.end(), others.begin(), others.end());
        return watched;
    }

    void listMore(const Snapshot& before, const Snapshot& after, std::optional<EntityId> only) {
        if (nextIndex_ == kAllListed) {
            return;
        }
        const bool isLast = only || nextIndex_ + kIndicesPerFrame >= subject_->reflector.indexCount();
        const std::uint32_t end = isLast ? kAllListed : nextIndex_ + kIndicesPerFrame;
        const std::vector<Difference> more =
            reflection::changesBetween(before, after, {only, kMostChanges - changes_.size(), nextIndex_, end});
        changes_.insert(changes_.end(), more.begin(), more.end());
        nextIndex_ = changes_.size() == kMostChanges ? kAllListed : end;
    }

    void drawChange(const Difference& change, bool withMember) {
        if (withMember) {
            showLink(*subject_, change.entity, change.entity ? subject_->shortTitleOf(change.entity) : "World");
            ImGui::SameLine();
        }
        showText(placeOf(change).path + ": " + change.left + " -> " + change.right,
                 isWatched(change) ? kWarningColor : ImGui::GetColorU32(ImGuiCol_Text));
    }

    static Place placeOf(const Difference& change) {
        const bool dotted = !change.key.empty() && !change.field.empty() && change.field.front() != '[';
        return {change.entity, change.key + (dotted ? "." : "") + change.field};
    }

    /// Such a change is listed first.
    [[nodiscard]] bool isWatched(const Difference& change) const {
        return timeline_->isWatching(change.entity) && timeline_->isWatching(placeOf(change));
    }

    using Listing = std::pair<std::uint64_t, std::optional<EntityId>>; // the timeline's revision, and the one member

    Subject* subject_;
    Timeline* timeline_;
    InputFields fields_;
    bool selectedOnly_ = true;
    Listing listed_;
    std::vector<Difference> changes_;
    std::uint32_t nextIndex_ = 0; // to compare
};

} // namespace gamekit::imgui::detail
