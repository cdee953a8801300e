#pragma once

#include "../../schedule/phase_schedule.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// `move`, or `#2` for the third system of a phase if it has no name.
inline std::string systemName(const ScheduleSpan& span) {
    return span.system.empty() ? '#' + std::to_string(span.systemIndex) : std::string{span.system};
}

/// How long each phase and system takes, in the order in which they run.
class SystemTimes {
public:
    using Clock = std::chrono::steady_clock;

    struct Row {
        std::string phase;
        std::string name;
        std::size_t number = 0; // 0 for the phase itself
        Clock::time_point started{};
        std::uint64_t runs = 0;
        double last = 0; // these three are microseconds
        double usual = 0;
        double worst = 0;
    };

    [[nodiscard]] const std::vector<Row>& rows() const noexcept { return rows_; }

    void begin(const ScheduleSpan& span) {
        std::size_t position = find(span, next_);
        if (position == rows_.size()) {
            position = span.isSystem ? placeInPhase(span) : next_;
            rows_.insert(
                rows_.begin() + static_cast<std::ptrdiff_t>(position),
                {std::string{span.phase}, span.isSystem ? systemName(span) : std::string{span.phase}, numberOf(span)});
        }
        phase_ = span.isSystem ? phase_ : position;
        next_ = position + 1;
        rows_[position].started = Clock::now();
    }

    void end(const ScheduleSpan& span) {
        const Clock::time_point now = Clock::now();
        if (const std::size_t position = find(span, span.isSystem ? next_ - 1 : phase_); position != rows_.size()) {
            Row& row = rows_[position];
            row.last = std::chrono::duration<double, std::micro>{now - row.started}.count();
            row.usual += (row.last - row.usual) / static_cast<double>((std::min)(++row.runs, kAveragedRuns));
            row.worst = (std::max)(row.worst, row.last);
            while (!span.isSystem && next_ < rows_.size() && rows_[next_].phase == span.phase) {
                ++next_;
            }
        }
    }

    /// Forgets the times, and the rows but for those that `stays` picks and their phases'.
    template <class Predicate>
    void reset(const Predicate& stays) {
        std::vector<Row> kept;
        for (const Row& row : rows_) {
            if (row.number != 0 && stays(row)) {
                if (kept.empty() || kept.back().phase != row.phase) {
                    kept.push_back({row.phase, row.phase});
                }
                kept.push_back({row.phase, row.name, row.number});
            }
        }
        *this = {};
        rows_ = std::move(kept);
    }

private:
    static constexpr std::uint64_t kAveragedRuns = 30;

    static std::size_t numberOf(const ScheduleSpan& span) noexcept { return span.isSystem ? span.systemIndex + 1 : 0; }

    /// Systems that overlap may begin in any order, so a new row goes by its number.
    [[nodiscard]] std::size_t placeInPhase(const ScheduleSpan& span) const noexcept {
        const auto isAfter = [&](const Row& row) { return row.phase == span.phase && row.number > numberOf(span); };
        std::size_t position = next_;
        while (position > 0 && isAfter(rows_[position - 1])) {
            --position;
        }
        while (position < rows_.size() && rows_[position].phase == span.phase && !isAfter(rows_[position])) {
            ++position;
        }
        return position;
    }

    /// Ticks repeat their order, so the guess is nearly always right.
    [[nodiscard]] std::size_t find(const ScheduleSpan& span, std::size_t guess) const noexcept {
        for (std::size_t step = 0; step < rows_.size(); ++step) {
            const std::size_t position = (guess + step) % rows_.size();
            if (rows_[position].number == numberOf(span) && rows_[position].phase == span.phase) {
                return position;
            }
        }
        return rows_.size();
    }

    std::vector<Row> rows_;
    std::size_t next_ = 0;
    std::size_t phase_ = 0;
};

} // namespace gamekit::imgui::detail
