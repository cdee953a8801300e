#pragma once

#include "../../reflection/reflector.hpp"
#include "../../reflection/snapshots.hpp"
#include "history.hpp"
#include "id_text.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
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

    /// Takes the place of any samples from `tick` on.
    void sample(std::uint64_t tick, const reflection::Value& value, std::size_t reach) {
        while (!samples.empty() && samples.back().tick >= tick) {
            samples.pop_back();
        }
        if (isNumber(value) && std::isfinite(value.as<double>())) {
            samples.push_back({tick, value.as<double>()});
        }
        while (!samples.empty() && tick - samples.front().tick > reach) {
            samples.pop_front();
        }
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
    };

    struct Hit {
        Place place;
        std::string before;
        std::string after;
        std::string culprit;
    };

    /// Starts a tick.
    void arm(const reflection::Reflector& reflector) {
        hit.reset();
        for (Trigger& trigger : list) {
            trigger.seen = reflector.find(trigger.place.member, trigger.place.path).text();
        }
    }

    /// Keeps the tick's first change. `culprit()` says what has run since the last look.
    template <class Culprit>
    void look(const reflection::Reflector& reflector, const Culprit& culprit) {
        for (std::size_t position = 0; !hit && position < list.size(); ++position) {
            const Trigger& trigger = list[position];
            if (std::string now = reflector.find(trigger.place.member, trigger.place.path).text();
                now != trigger.seen) {
                hit = Hit{trigger.place, trigger.seen, std::move(now), culprit()};
            }
        }
    }

    std::vector<Trigger> list;
    std::optional<Hit> hit;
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
