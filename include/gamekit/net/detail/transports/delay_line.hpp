#pragma once

// What a Link does to the events that one side receives. A pulse is delayed or lost on the spot. All else travels as
// ENet sends it: in segments that wait for room in the window, are sent again over the link as it then is, and make
// room once the receiver has polled and its answer is back.

#include "../../../math/random.hpp"
#include "../../link.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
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

class DelayLine {
public:
    DelayLine(std::uint64_t seed, std::size_t window) noexcept : random_{seed}, window_{window} {}

    void advance(Seconds elapsed) noexcept {
        now_ += elapsed;
        moveAll(false);
    }

    /// Makes all that is on its way due, however bad the links are.
    void release() noexcept {
        for (auto& [peer, lane] : lanes_) {
            lane.link = {};
        }
        advance(std::chrono::hours{24});
    }

    void setLink(PeerId peer, const Link& link) noexcept {
        if (const auto lane = lanes_.find(peer); lane != lanes_.end()) {
            lane->second.link = link;
        }
    }

    void push(const TransportEvent& event, const Link& link) {
        Lane& lane = lanes_[event.peer];
        lane.link = link;
        if (event.kind == TransportEvent::Kind::Received && event.channel == Channel::Pulse) {
            const int copies = random_.chance(link.loss) ? 0 : random_.chance(link.duplicates) ? 2 : 1;
            for (int copy = 0; copy < copies; ++copy) {
                hold(now_ + delay(link), event);
            }
            return;
        }
        const bool isMessage = event.kind == TransportEvent::Kind::Received;
        const Orders orders{!isMessage || event.channel == Channel::Log, !isMessage || event.channel == Channel::Bulk};
        const bool awaitsPulses = event.kind == TransportEvent::Kind::Disconnected;
        const Seconds start = awaitsPulses ? now_ + (link.roundTrip / 2) + link.jitter : now_;
        std::list<Segment> segments;
        for (std::size_t left = event.bytes.size(); left != 0 || segments.empty(); left -= segments.back().size) {
            segments.push_back({(std::min)(left, kSegmentBytes), orders, start});
        }
        segments.back().event = held_.extract(hold({}, event));
        lane.segments.splice(lane.segments.end(), segments);
        lane.backlog += event.bytes.size();
        lane.open = lane.open && event.kind != TransportEvent::Kind::Connected;
        move(lane, false);
        polled_ = false;
    }

    /// The next event that is due. Its bytes last until the next call.
    std::optional<TransportEvent> pop() {
        if (!polled_) {
            moveAll(true);
        }
        while (!held_.empty() && held_.begin()->first <= now_) {
            current_ = std::move(held_.extract(held_.begin()).mapped());
            current_.event.bytes = current_.bytes;
            const auto lane = lanes_.find(current_.event.peer);
            if (lane == lanes_.end()) {
                continue;
            }
            lane->second.open = lane->second.open || current_.event.kind == TransportEvent::Kind::Connected;
            if (current_.event.kind == TransportEvent::Kind::Disconnected) {
                lanes_.erase(lane);
            } else if (!lane->second.open) {
                continue; // a pulse that overtook the connection
            }
            return current_.event;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::size_t backlog(PeerId peer) const {
        const auto lane = lanes_.find(peer);
        return lane != lanes_.end() ? lane->second.backlog : 0;
    }

private:
    static constexpr std::size_t kSegmentBytes = std::size_t{16} << 10;
    static constexpr Seconds kLeastResendDelay{0.02};

    struct Held {
        TransportEvent event;
        Bytes bytes;
    };
    using Timetable = std::multimap<Seconds, Held>; // events that are due together keep their order

    /// Whether something keeps its place in the order of Log, and in that of Bulk.
    using Orders = std::array<bool, 2>;

    struct Segment {
        enum class Stage : std::uint8_t { Queued, Sending, Arriving, Answering, Answered };

        std::size_t size;
        Orders orders;
        Seconds due; // when its stage ends
        Stage stage = Stage::Queued;
        Seconds arrival{};
        bool scheduled = false;
        Timetable::node_type event{}; // a message's last segment carries it, ready made, so that moving never allocates
    };

    struct Lane {
        Link link;
        std::list<Segment> segments;
        std::array<Seconds, 2> lastDue{};
        std::size_t backlog = 0;
        std::size_t inFlight = 0;
        bool open = true;
    };

    Seconds delay(const Link& link) noexcept {
        return (link.roundTrip / 2) + (link.jitter * random_.between(0.F, 1.F));
    }

    Timetable::iterator hold(Seconds due, const TransportEvent& event) {
        return held_.emplace(due, Held{event, {event.bytes.begin(), event.bytes.end()}});
    }

    void moveAll(bool polled) noexcept {
        for (auto& [peer, lane] : lanes_) {
            move(lane, polled);
        }
        polled_ = polled;
    }

    void move(Lane& lane, bool polled) noexcept {
        Orders blocked{};
        for (auto segment = lane.segments.begin(); segment != lane.segments.end();) {
            travel(lane, *segment, polled);
            if (segment->stage == Segment::Stage::Queued) {
                return;
            }
            if (!segment->scheduled) {
                schedule(lane, *segment, blocked);
            }
            const bool done = segment->scheduled && segment->stage == Segment::Stage::Answered;
            segment = done ? lane.segments.erase(segment) : std::next(segment);
        }
    }

    void travel(Lane& lane, Segment& segment, bool polled) noexcept {
        using enum Segment::Stage;
        const Link& link = lane.link;
        if (segment.stage == Queued && segment.size <= window_ - lane.inFlight) {
            lane.inFlight += segment.size;
            segment.stage = Sending;
            segment.due = (std::max)(segment.due, now_);
        }
        const Seconds resendDelay = link.roundTrip + link.jitter + kLeastResendDelay;
        while (segment.stage == Sending && segment.due <= now_) {
            if (link.loss == 1) {
                segment.due = now_ + resendDelay;
                break;
            }
            if (random_.chance(link.loss)) {
                segment.due += resendDelay;
            } else {
                segment.stage = Arriving;
                segment.arrival = segment.due += delay(link);
            }
        }
        if (segment.stage == Arriving && segment.due <= now_ && polled) {
            segment.stage = Answering;
            segment.due = now_ + (link.roundTrip / 2);
        }
        if (segment.stage == Answering && segment.due <= now_) {
            segment.stage = Answered;
            lane.inFlight -= segment.size;
            lane.backlog -= segment.size;
        }
    }

    /// Enters a segment in the timetable, once it and all before it in its orders are sure to arrive.
    void schedule(Lane& lane, Segment& segment, Orders& blocked) noexcept {
        Seconds due = segment.arrival;
        segment.scheduled = segment.stage != Segment::Stage::Sending;
        for (std::size_t order = 0; order < blocked.size(); ++order) {
            if (segment.orders[order]) {
                segment.scheduled = segment.scheduled && !blocked[order];
                due = (std::max)(due, lane.lastDue[order]);
            }
        }
        for (std::size_t order = 0; order < blocked.size(); ++order) {
            if (segment.orders[order]) {
                blocked[order] = !segment.scheduled;
                lane.lastDue[order] = segment.scheduled ? due : lane.lastDue[order];
            }
        }
        if (segment.scheduled && segment.event) {
            segment.event.key() = due;
            held_.insert(std::move(segment.event));
        }
    }

    math::Random random_;
    std::size_t window_;
    Seconds now_{};
    Timetable held_;
    std::map<PeerId, Lane> lanes_;
    Held current_;
    bool polled_ = false; // since anything last moved
};

} // namespace gamekit::net::detail
