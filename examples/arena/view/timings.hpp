#pragma once

#include "../game/state.hpp"
#include "canvas.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <string_view>
#include <vector>

namespace arena {

/// An overlay with the time that each phase and system takes.
class Timings {
public:
    void toggle() { shown_ = !shown_; }

    /// For the schedule's tracer.
    void trace(const ScheduleSpan& span, bool begins) {
        if (shown_ && begins) {
            rowOf(span).started = Clock::now();
        } else if (shown_) {
            rowOf(span).finish();
        }
    }

    void draw(Canvas& canvas, const World& world) const {
        if (!shown_) {
            return;
        }
        constexpr float left = 22;
        constexpr float right = 194;
        constexpr float lineHeight = 12;
        float y = 52;
        canvas.box({left - 8, y - 8}, {right - left + 16, (lineHeight * static_cast<float>(rows_.size() + 3)) + 17},
                   NIGHT, 0.88F);
        const auto line = [&](float indent, std::string_view name, std::string_view value, Color color) {
            canvas.text({left + indent, y}, name, {1, color});
            canvas.text({right, y}, value, {1, color, Align::Right});
            y += lineHeight;
        };
        line(0, "entities", fmt::to_string(world.memberCount()), WHITE);
        line(0, "bullets", fmt::to_string(world.query(BULLET).count()), WHITE);
        y += 6;
        line(0, "microseconds a tick", "", WHITE);
        for (const Row& row : rows_) {
            const bool isSystem = row.span.isSystem;
            canvas.gauge({left + 72, y + 2}, {66, 3}, isSystem ? GREY : CYAN, row.microseconds / 50);
            line(isSystem ? 8 : 0, isSystem ? row.span.system : row.span.phase, fmt::format("{:.0f}", row.microseconds),
                 isSystem ? GREY : CYAN);
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    struct Row {
        ScheduleSpan span;
        Clock::time_point started;
        float microseconds = 0; // a running average

        void finish() {
            const std::chrono::duration<float, std::micro> taken = Clock::now() - started;
            microseconds += (taken.count() - microseconds) / 20;
        }
    };

    Row& rowOf(const ScheduleSpan& span) {
        for (Row& row : rows_) {
            if (row.span.phase == span.phase && row.span.system == span.system) {
                return row;
            }
        }
        return rows_.emplace_back(Row{span, {}});
    }

    std::vector<Row> rows_;
    bool shown_ = false;
};

} // namespace arena
