#pragma once

#include "../notices.hpp"
#include "../options.hpp"
#include "basics.hpp"
#include "connection.hpp"
#include "messages.hpp"
#include "role.hpp"
#include "seating.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// A host's connections: who is let in, and who has to go.
class Reception {
public:
    Reception(const Equipment& equipment, Seating& seating) noexcept : equipment_{equipment}, seating_{&seating} {}

    [[nodiscard]] std::span<Connection> connections() noexcept { return connections_; }

    /// Null for a peer that is unknown or on its way out.
    [[nodiscard]] Connection* find(PeerId peer) noexcept {
        const auto found = std::find_if(connections_.begin(), connections_.end(),
                                        [&](const Connection& each) { return each.peer == peer && !each.dismissal; });
        return found != connections_.end() ? &*found : nullptr;
    }

    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t seat) const noexcept {
        const auto found = std::find_if(connections_.begin(), connections_.end(),
                                        [&](const Connection& each) { return each.seat == seat && !each.dismissal; });
        return found != connections_.end() ? std::optional{found->peer} : std::nullopt;
    }

    /// For a peer that goes before it can say what differed.
    void reportUnhealed(Connection& connection) const {
        if (const std::optional<std::uint64_t> tick = std::exchange(connection.unreported, std::nullopt)) {
            equipment_.simulation.report({*tick, std::nullopt, connection.peer});
        }
    }

    /// In a full hall the longest wait ends, so that silent connections can't keep others out.
    void open(PeerId peer, Seconds now) {
        const auto isStranger = [](const Connection& each) { return each.stage == Connection::Stage::Stranger; };
        if (std::cmp_greater_equal(std::count_if(connections_.begin(), connections_.end(), isStranger),
                                   kMaxStrangers)) {
            std::find_if(connections_.begin(), connections_.end(), isStranger)->dismiss("too many are waiting to join");
            sweep(now);
        }
        connections_.emplace_back(peer, now, equipment_.options);
    }

    void greet(Connection& connection, WireReader& in, Seconds now) {
        if (const std::uint64_t version = in.number(); in.ok() && version != kProtocolVersion) {
            in.raw(in.left());
            return connection.dismiss(differs("network protocol", toText(kProtocolVersion), toText(version)));
        }
        const Hello hello = Hello::read(in);
        if (!in.finish()) {
            return;
        }
        std::string refusal = mismatch(hello);
        if (refusal.empty() && equipment_.options.admit) {
            refusal = equipment_.options.admit({connection.peer, hello.greeting, hello.plays});
        }
        if (refusal.empty() && !connection.dismissal) {
            refusal = hello.plays ? seatPlayer(connection, hello.secret, now) : seatSpectator();
        }
        if (refusal.empty()) {
            connection.stage = Connection::Stage::Queued;
        } else {
            connection.dismiss(refusal);
        }
    }

    /// Sees off those that are dismissed. A listener may dismiss more.
    void sweep(Seconds now) {
        for (std::size_t index = 0; index < connections_.size();) {
            if (!connections_[index].dismissal) {
                ++index;
                continue;
            }
            Connection& gone = connections_[index];
            reportUnhealed(gone);
            const Departure departure{gone.peer, gone.seat, std::move(*gone.dismissal)};
            if (gone.seat && isOnlyHolder(gone)) {
                seating_->vacate(*gone.seat, now + equipment_.options.seatHold);
            }
            connections_.erase(connections_.begin() + static_cast<std::ptrdiff_t>(index));
            equipment_.outbox.sayGoodbye(departure.peer, "the host turned this peer away: " + departure.reason);
            equipment_.simulation.events.publish(kDeparture, departure);
        }
    }

    void closeAll(std::string_view reason) {
        for (const Connection& connection : std::exchange(connections_, {})) {
            equipment_.outbox.sayGoodbye(connection.peer, join({"the host ended the match: ", reason}));
        }
    }

private:
    static std::string differs(std::string_view what, std::string_view hosts, std::string_view guests) {
        return join({"the ", what, " differs: the host has ", hosts, ", and the guest ", guests});
    }

    [[nodiscard]] std::string mismatch(const Hello& hello) const {
        const Options& options = equipment_.options;
        if (hello.gameVersion != options.gameVersion) {
            return differs("game version", join({"\"", options.gameVersion, "\""}),
                           join({"\"", printable(hello.gameVersion), "\""}));
        }
        if (hello.tickRate != options.tickRate) {
            return differs("tick rate", toText(options.tickRate), toText(hello.tickRate));
        }
        if (const FileResult schema = equipment_.simulation.wire.checkFingerprint(hello.schemaFingerprint); !schema) {
            return "the guest's Schema is not the host's: " + schema.message();
        }
        return hello.inputFingerprint != equipment_.simulation.rules.inputFingerprint() ? "the Input type differs" : "";
    }

    std::string seatPlayer(Connection& connection, std::string_view secret, Seconds now) {
        std::optional<std::uint32_t> seat = seating_->seatOf(secret);
        if (seat) {
            for (Connection& former : connections_) {
                if (former.seat == seat) {
                    former.dismiss("its player came back on another connection");
                    seating_->vacate(*seat, now);
                }
            }
        } else {
            seat = seating_->freeSeat(now);
        }
        if (!seat) {
            return "every seat is taken";
        }
        seating_->take(*seat, secret);
        connection.seat = seat;
        return {};
    }

    [[nodiscard]] std::string seatSpectator() const {
        const auto watching = std::count_if(connections_.begin(), connections_.end(),
                                            [](const Connection& each) { return each.isAdmitted() && !each.seat; });
        return std::cmp_less(watching, equipment_.options.spectators) ? "" : "there is no room for another spectator";
    }

    /// False once its player has come back on another connection.
    [[nodiscard]] bool isOnlyHolder(const Connection& connection) const noexcept {
        return std::none_of(connections_.begin(), connections_.end(), [&](const Connection& other) {
            return &other != &connection && other.seat == connection.seat;
        });
    }

    Equipment equipment_;
    Seating* seating_;
    std::vector<Connection> connections_;
};

} // namespace gamekit::net::detail
