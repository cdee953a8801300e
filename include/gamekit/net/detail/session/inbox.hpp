#pragma once

#include "../../notices.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// Where a session's events come from. While the game is busy, it puts them aside and answers the others' pulses. That
/// needs no clock, and however often it is done, it sends no more than they do.
class Inbox {
public:
    Inbox(Transport& transport, Stats& stats, std::size_t mostSnapshotBytes) noexcept
        : transport_{&transport}, stats_{&stats}, mostBytes_{(std::max)(mostSnapshotBytes, kRoom)} {}

    /// Its bytes last until the next call, through any `putAside`.
    [[nodiscard]] std::optional<TransportEvent> next() {
        std::list<Held>& held = messages_.empty() ? pulses_ : messages_;
        std::optional<TransportEvent> event = held.empty() ? poll() : held.front().event;
        if (event) {
            copyInto(current_, held.empty() ? event->bytes : held.front().bytes);
            event->bytes = current_;
        }
        if (!held.empty()) {
            heldBytes_ -= &held == &messages_ ? current_.size() + sizeof(Held) : 0;
            held.pop_front();
        }
        return event;
    }

    /// `takesNow(event)` may deal with an event that can't wait.
    template <class TakesNow>
    void putAside(TakesNow takesNow) {
        answered_.clear();
        for (int count = 0; count < kMostEvents && heldBytes_ < mostBytes_; ++count) {
            const std::optional<TransportEvent> event = poll();
            if (!event) {
                break;
            }
            if (!takesNow(*event)) {
                hold(*event);
            }
        }
        transport_->flush();
    }

private:
    static constexpr std::size_t kRoom = std::size_t{64} << 20;
    static constexpr int kMostEvents = 32'768;
    static constexpr std::size_t kMostPulses = 256;
    static constexpr std::ptrdiff_t kMostAnswers = 8;

    struct Held {
        TransportEvent event;
        Bytes bytes;
    };

    std::optional<TransportEvent> poll() {
        const std::optional<TransportEvent> event = transport_->poll();
        stats_->bytesReceived += event ? event->bytes.size() : 0;
        return event;
    }

    void hold(const TransportEvent& event) {
        const bool isPulse = event.kind == TransportEvent::Kind::Received && event.channel == Channel::Pulse;
        (isPulse ? pulses_ : messages_).push_back({event, {event.bytes.begin(), event.bytes.end()}});
        heldBytes_ += isPulse ? 0 : event.bytes.size() + sizeof(Held);
        if (pulses_.size() > kMostPulses) {
            pulses_.pop_front();
        }
        const auto kind = isPulse && !event.bytes.empty() ? static_cast<Message>(event.bytes.front()) : Message::Alive;
        if ((kind == Message::HostPulse || kind == Message::GuestPulse) &&
            std::count(answered_.begin(), answered_.end(), event.peer) < kMostAnswers) {
            answered_.push_back(event.peer);
            ++stats_->bytesSent;
            transport_->send(event.peer, Channel::Pulse, std::array{static_cast<std::byte>(Message::Alive)});
            transport_->flush(); // each in a datagram of its own
        }
    }

    Transport* transport_;
    Stats* stats_;
    std::size_t mostBytes_;
    std::list<Held> messages_;
    std::list<Held> pulses_; // the latest
    std::size_t heldBytes_ = 0;
    std::vector<PeerId> answered_;
    Bytes current_;
};

} // namespace gamekit::net::detail
