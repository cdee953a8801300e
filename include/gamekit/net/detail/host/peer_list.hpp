#pragma once

#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "connection.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace gamekit::net::detail {

/// Keeps Session::peers up to date, and tells the guests when it has changed enough to matter.
class PeerList {
public:
    explicit PeerList(const Equipment& equipment) noexcept : equipment_{equipment} {}

    [[nodiscard]] std::span<const PeerStatus> peers() const noexcept { return peers_; }

    void addHost() {
        PeerStatus& host = peers_.emplace_back(PeerStatus{{}, true, {}, {}, 1, equipment_.options.contact});
        for (const LocalPlayer& player : equipment_.locals) {
            host.seats.push_back(*player.seat);
        }
    }

    void update(std::span<const Connection> connections) {
        std::size_t count = 1;
        for (const Connection& connection : connections) {
            if (!connection.isAdmitted()) {
                continue;
            }
            if (count == peers_.size() || peers_[count].peer != connection.peer) {
                peers_.resize(count);
                PeerStatus& added =
                    peers_.emplace_back(PeerStatus{connection.peer, false, {}, {}, 0, connection.contact});
                for (const Placement& place : connection.places) {
                    added.seats.push_back(place.seat);
                }
            }
            peers_[count].roundTrip = connection.roundTrip;
            peers_[count++].joinProgress = connection.joinProgress();
        }
        peers_.resize(count);
    }

    /// With `isLast`, it waits for nothing.
    void tell(std::span<Connection> connections, Seconds now, bool isLast) {
        const bool sameMachines = std::equal(peers_.begin(), peers_.end(), told_.begin(), told_.end(),
                                             [](const PeerStatus& a, const PeerStatus& b) { return a.peer == b.peer; });
        if (sameMachines ? now - toldAt_ >= kFiguresInterval && !hasSameFigures()
                         : isLast || told_.empty() || now - toldAt_ >= kLongestUpdate) {
            told_ = peers_;
            toldAt_ = now;
            ++edition_;
        }
        for (Connection& connection : connections) {
            if (connection.followsLog() && connection.peersEdition != edition_ &&
                (isLast || equipment_.transport.backlog(connection.peer) < 2 * kMaxBytesInFlight)) {
                connection.peersEdition = edition_;
                WireWriter out = equipment_.outbox.begin(Message::Peers);
                writePeers(out, told_, connection.peer);
                equipment_.outbox.send(connection.peer, Channel::Log);
            }
        }
    }

private:
    static constexpr Seconds kFiguresInterval{1.5};

    [[nodiscard]] bool hasSameFigures() const noexcept {
        return std::equal(
            peers_.begin(), peers_.end(), told_.begin(), [](const PeerStatus& now, const PeerStatus& told) {
                const double change = std::abs((now.roundTrip - told.roundTrip).count());
                return now.joinProgress == told.joinProgress && change <= (std::max)(0.01, told.roundTrip.count() / 10);
            });
    }

    Equipment equipment_;
    std::vector<PeerStatus> peers_;
    std::vector<PeerStatus> told_;
    Seconds toldAt_{};
    std::uint64_t edition_ = 0;
};

} // namespace gamekit::net::detail
