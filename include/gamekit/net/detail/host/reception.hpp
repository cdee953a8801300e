#pragma once

#include "../../notices.hpp"
#include "../../options.hpp"
#include "../basics.hpp"
#include "../protocol/joining.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "connection.hpp"
#include "seating.hpp"

#include <algorithm>
#include <cmath>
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
                                        [&](const Connection& each) { return each.hasSeat(seat) && !each.dismissal; });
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
        if (closed_) {
            return equipment_.outbox.turnAway(peer, "the match is over");
        }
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
        std::string refusal = mismatch(hello.build);
        if (refusal.empty() && equipment_.options.admit) {
            refusal =
                equipment_.options.admit({connection.peer, hello.greeting, !hello.profiles.empty(), hello.profiles});
        }
        if (refusal.empty() && !connection.dismissal) {
            refusal = hello.profiles.empty() ? seatSpectator(connection) : seatPlayers(connection, hello, now);
        }
        if (!refusal.empty()) {
            connection.dismiss(refusal);
        } else if (!connection.dismissal) {
            connection.stage = Connection::Stage::Queued;
            connection.endTick = hello.endTick;
            connection.patches = PatchWriter{hello.known};
            const bool needsAddress = hello.contact.starts_with(':');
            connection.contact =
                (needsAddress ? equipment_.transport.addressOf(connection.peer) : "") + printable(hello.contact);
            equipment_.simulation.events.publish(
                kArrival, {connection.peer, connection.firstSeat(), std::string{hello.greeting}});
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
            const Departure departure{gone.peer, gone.firstSeat(), std::move(*gone.dismissal)};
            vacate(gone, now);
            connections_.erase(connections_.begin() + static_cast<std::ptrdiff_t>(index));
            if (closed_) {
                equipment_.transport.disconnect(departure.peer);
            } else {
                equipment_.outbox.turnAway(departure.peer, "the host turned this peer away: " + departure.reason);
                equipment_.simulation.events.publish(kDeparture, departure);
            }
        }
    }

    /// Says goodbye to all. Those that may yet need healing stay connected.
    void close(std::string_view reason, bool inMidMatch) {
        closed_ = true;
        for (Connection& connection : connections_) {
            equipment_.outbox.sayGoodbye(connection.peer, join({"the host ended the match: ", reason}),
                                         inMidMatch && connection.isAdmitted());
            if (connection.stage < Connection::Stage::Ready && !connection.toldLast) {
                connection.dismiss(reason);
            }
        }
    }

    void hangUp() {
        closed_ = true;
        for (const Connection& connection : std::exchange(connections_, {})) {
            equipment_.transport.disconnect(connection.peer);
        }
    }

private:
    static std::string differs(std::string_view what, std::string_view hosts, std::string_view guests) {
        return join({"the ", what, " differs: the host has ", hosts, ", and the guest ", guests});
    }

    [[nodiscard]] std::string mismatch(const Build& guests) const {
        const Build hosts = Build::of(equipment_.simulation, equipment_.options, {});
        if (guests.gameVersion != hosts.gameVersion) {
            return differs("game version", join({"\"", hosts.gameVersion, "\""}),
                           join({"\"", printable(guests.gameVersion), "\""}));
        }
        if (guests.tickRate != hosts.tickRate) {
            return differs("tick rate", toText(hosts.tickRate), toText(guests.tickRate));
        }
        if (const FileResult schema = equipment_.simulation.wire.checkFingerprint(guests.schemaFingerprint); !schema) {
            return "the guest has another Schema or other Definitions: " + schema.message();
        }
        if (guests.inputFingerprint != hosts.inputFingerprint) {
            return "the Input type differs";
        }
        if (guests.orderFingerprint != hosts.orderFingerprint) {
            return "the Order type differs";
        }
        if (guests.capacity != hosts.capacity) {
            const auto text = [](std::uint64_t most) { return most < Build::kNoCapacity ? toText(most) : "no limit"; };
            return differs("World's capacity", text(hosts.capacity), text(guests.capacity));
        }
        return compareArithmetic(hosts.arithmetic, guests.arithmetic);
    }

    std::string seatPlayers(Connection& connection, const Hello& hello, Seconds now) {
        std::vector<Placement> places = seating_->find(hello.passport, hello.profiles.size(), now);
        if (places.size() != hello.profiles.size()) {
            return places.empty() ? "every seat is taken" : "there are too few free seats for its players";
        }
        for (Connection& former : connections_) {
            if (std::any_of(places.begin(), places.end(),
                            [&](const Placement& place) { return former.hasSeat(place.seat); })) {
                former.dismiss("its player came back on another connection");
                vacate(former, now);
            }
        }
        seating_->take(places, hello.passport, hello.profiles);
        connection.places = std::move(places);
        return {};
    }

    [[nodiscard]] std::string seatSpectator(Connection& connection) const {
        const Options& options = equipment_.options;
        connection.delay = static_cast<std::uint64_t>(std::ceil(options.spectatorDelay.count() * options.tickRate));
        const auto watching = std::count_if(connections_.begin(), connections_.end(), [](const Connection& each) {
            return each.isAdmitted() && each.places.empty();
        });
        return std::cmp_less(watching, options.spectators) ? "" : "there is no room for another spectator";
    }

    /// Only once, since its players may be back on another connection before it is swept.
    void vacate(Connection& connection, Seconds now) const noexcept {
        if (!std::exchange(connection.hasVacated, true)) {
            for (const Placement& place : connection.places) {
                seating_->vacate(place.seat, now + equipment_.options.seatHold);
            }
        }
    }

    Equipment equipment_;
    Seating* seating_;
    std::vector<Connection> connections_;
    bool closed_ = false; // the match is over
};

} // namespace gamekit::net::detail
