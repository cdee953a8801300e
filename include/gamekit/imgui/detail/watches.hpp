#pragma once

#include "../../reflection/reflector.hpp"
#include "../../reflection/snapshots.hpp"
#include "history.hpp"
#include "id_text.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace gamekit::imgui::detail {

/// A value, or a part of one. A null member stands for the World.
struct Place {
    EntityId member;
    std::string path;

    bool operator==(const Place&) const = default;
    [[nodiscard]] std::string text() const { return member ? idText(member) + ' ' + path : path; }
};

inline bool isNumber(const reflection::Value& value) noexcept {
    using enum reflection::Kind;
    return value.kind() == Signed || value.kind() == Unsigned || value.kind() == Real;
}

/// A number over recent ticks. A tick on which it was absent or not finite has no sample.
struct Plot {
    struct Sample {
        std::uint64_t tick;
        double number;
    };

    void dropFrom(std::uint64_t tick) noexcept {
        while (!samples.empty() && samples.back().tick >= tick) {
            samples.pop_back();
        }
    }

    /// Takes the place of any samples from `tick` on.
    void sample(std::uint64_t tick, const reflection::Value& value, std::size_t reach) {
        dropFrom(tick);
        if (isNumber(value) && std::isfinite(value.as<double>())) {
            samples.push_back({tick, value.as<double>()});
        }
        while (!samples.empty() && tick - samples.front().tick > reach) {
            samples.pop_front();
        }
    }

    /// The first sample from `tick` on, or else the last. There must be one.
    [[nodiscard]] const Sample& from(std::uint64_t tick) const {
        return *std::partition_point(samples.begin(), samples.end() - 1,
                                     [tick](const Sample& each) { return each.tick < tick; });
    }

    void fillFrom(const History& history) {
        samples.clear();
        for (const History::Moment& moment : history.moments()) {
            sample(moment.tick, reflection::findIn(moment.snapshot, place.member, place.path), SIZE_MAX);
        }
    }

    Place place;
    std::deque<Sample> samples{};
};

/// The fields whose change pauses the game. They are compared as text, which covers every kind and being absent.
class Triggers {
public:
    struct Trigger {
        Place place;
        std::string seen{};
        std::string condemner{}; // what has deferred the member's disposal
    };

    /// Takes the present values as the ones to compare with.
    void arm(const reflection::Reflector& reflector) {
        for (Trigger& trigger : list) {
            trigger = {trigger.place, reflector.find(trigger.place.member, trigger.place.path).text()};
        }
    }

    /// Reports the first change since `report` was cleared. `culprit()` says what has run since the last look.
    template <class Culprit>
    void look(World& world, const reflection::Reflector& reflector, const Culprit& culprit) {
        for (std::size_t position = 0; report.empty() && position < list.size(); ++position) {
            Trigger& trigger = list[position];
            const EntityId member = trigger.place.member;
            if (const std::string now = reflector.find(member, trigger.place.path).text(); now != trigger.seen) {
                report =
                    member && !world.isAlive(member)
                        ? (trigger.condemner.empty() ? culprit() : trigger.condemner) + " disposed " + idText(member)
                        : culprit() + " changed " + trigger.place.text() + " from " + trigger.seen + " to " + now;
            } else if (!member || !world.isPendingDispose(member)) {
                trigger.condemner.clear();
            } else if (trigger.condemner.empty()) {
                trigger.condemner = culprit();
            }
        }
    }

    std::vector<Trigger> list;
    std::string report;
};

/// Adds a plot or a trigger for the place, or takes away the one that it has. True if it added one.
template <class Watch>
bool toggle(std::vector<Watch>& watches, const Place& place) {
    if (std::erase_if(watches, [&](const Watch& watch) { return watch.place == place; }) != 0) {
        return false;
    }
    watches.push_back({place});
    return true;
}

template <class Watch>
bool covers(const std::vector<Watch>& watches, const Place& place) noexcept {
    bool found = false;
    for (const Watch& watch : watches) {
        found = found || watch.place == place;
    }
    return found;
}

} // namespace gamekit::imgui::detail
