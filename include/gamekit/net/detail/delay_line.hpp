#pragma once

#include "../../math/random.hpp"
#include "../link.hpp"
#include "../transport.hpp"
#include "basics.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

namespace gamekit::net::detail {

inline void requireSensible(const Link& link, const char* operation) {
    const auto within = [](double value, double most) { return value >= 0 && value <= most; };
    require(within(link.roundTrip.count(), 3600) && within(link.jitter.count(), 3600), operation,
            "set the link's roundTrip and jitter from zero to an hour");
    require(within(link.loss, 1) && within(link.duplicates, 1), operation,
            "set the link's loss and duplicates from 0 to 1");
}

/// Holds events back as a Link would, while keeping the order that a Transport promises.
class DelayLine {
public:
    explicit DelayLine(std::uint64_t seed) noexcept : random_{seed} {}

    void advance(Seconds elapsed) noexcept { now_ += elapsed; }

    void push(const TransportEvent& event, const Link& link) {
        if (event.kind == TransportEvent::Kind::Received && event.channel == Channel::Pulse) {
            const int copies = random_.chance(link.loss) ? 0 : random_.chance(link.duplicates) ? 2 : 1;
            for (int copy = 0; copy < copies; ++copy) {
                hold((std::max)(arrival(link), lanes_[event.peer].opened), event);
            }
            return;
        }
        Seconds due = arrival(link);
        for (int attempt = 1; attempt < kMostAttempts && random_.chance(link.loss); ++attempt) {
            due += link.roundTrip + link.jitter + kLeastResendDelay;
        }
        Lane& lane = lanes_[event.peer];
        if (event.kind == TransportEvent::Kind::Received) {
            Seconds& last = lane.lastDue[event.channel == Channel::Log ? 0 : 1];
            due = last = (std::max)({due, last, lane.opened});
            lane.backlog += event.bytes.size();
        } else if (event.kind == TransportEvent::Kind::Connected) {
            lane.opened = due;
        } else {
            due = (std::max)({due, lane.lastDue[0], lane.lastDue[1], lane.opened, now_ + link.roundTrip + link.jitter});
        }
        hold(due, event);
    }

    /// The next event that is due. Its bytes last until the next call.
    std::optional<TransportEvent> pop() {
        if (held_.empty() || held_.begin()->first > now_) {
            return std::nullopt;
        }
        current_ = std::move(held_.extract(held_.begin()).mapped());
        current_.event.bytes = current_.bytes;
        if (current_.event.kind == TransportEvent::Kind::Disconnected) {
            lanes_.erase(current_.event.peer);
        } else if (const auto lane = lanes_.find(current_.event.peer);
                   lane != lanes_.end() && current_.event.channel != Channel::Pulse) {
            lane->second.backlog -= (std::min)(lane->second.backlog, current_.bytes.size());
        }
        return current_.event;
    }

    [[nodiscard]] std::size_t backlog(PeerId peer) const {
        const auto lane = lanes_.find(peer);
        return lane != lanes_.end() ? lane->second.backlog : 0;
    }

private:
    static constexpr int kMostAttempts = 1000;
    static constexpr Seconds kLeastResendDelay{0.02};

    struct Held {
        TransportEvent event;
        Bytes bytes;
    };

    struct Lane {
        Seconds opened{};
        std::array<Seconds, 2> lastDue{};
        std::size_t backlog = 0;
    };

    Seconds arrival(const Link& link) {
        return now_ + (link.roundTrip / 2) + (link.jitter * random_.between(0.F, 1.F));
    }

    void hold(Seconds due, const TransportEvent& event) {
        held_.emplace(due, Held{event, {event.bytes.begin(), event.bytes.end()}});
    }

    math::Random random_;
    Seconds now_{};
    std::multimap<Seconds, Held> held_; // events that are due together keep their order
    std::map<PeerId, Lane> lanes_;
    Held current_;
};

} // namespace gamekit::net::detail
