#pragma once

// The messages with which a guest asks to join, and is let in.

#include "../../../wire/wire_format.hpp"
#include "../../limits.hpp"
#include "../../options.hpp"
#include "../../profile.hpp"
#include "../arithmetic.hpp"
#include "../basics.hpp"
#include "../players/order_book.hpp"
#include "../session/simulation.hpp"
#include "frame.hpp"
#include "known_chunks.hpp"
#include "lineage.hpp"
#include "messages.hpp"
#include "passport.hpp"
#include "roster.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// All that a host and a guest must have in common.
struct Build {
    /// Borrows `options` and `schemaFingerprint`.
    static Build of(const Simulation& simulation, const Options& options, ByteView schemaFingerprint) {
        const std::size_t capacity = simulation.world.capacity();
        return {options.gameVersion,
                options.tickRate,
                simulation.rules.fingerprint(Payload::Input),
                simulation.rules.fingerprint(Payload::Order),
                schemaFingerprint,
                capacity < kNoCapacity ? capacity : kNoCapacity,
                simulation.rules.arithmetic()};
    }

    void write(WireWriter& out) const {
        out.text(gameVersion);
        out.number(tickRate);
        out.fixed(inputFingerprint, 8);
        out.fixed(orderFingerprint, 8);
        out.block(schemaFingerprint);
        out.number(capacity);
        arithmetic.write(out);
    }

    static Build read(WireReader& in) {
        return {in.text(kMaxTextBytes), in.number(), in.fixed(8), in.fixed(8), in.block(), in.number(),
                Arithmetic::read(in)};
    }

    static constexpr std::uint32_t kNoCapacity = ~std::uint32_t{0}; // the same with any size of size_t

    std::string_view gameVersion;
    std::uint64_t tickRate;
    std::uint64_t inputFingerprint;
    std::uint64_t orderFingerprint;
    ByteView schemaFingerprint;
    std::uint64_t capacity; // of the World
    Arithmetic arithmetic;
};

struct Hello {
    void write(WireWriter& out) {
        out.number(kProtocolVersion);
        build.write(out);
        out.number(endTick);
        out.text(greeting);
        out.text(contact);
        out.raw(passport.proof);
        out.number(passport.hasSecret ? 1 : 0);
        out.number(profiles.size());
        for (Profile& profile : profiles) {
            out.block(bytesOf(profile));
        }
        known.write(out);
    }

    /// Reads what follows the version.
    static Hello read(WireReader& in) {
        Hello hello{Build::read(in), in.number(), in.text(kMaxTextBytes), in.text(kMaxProfileBytes), {}, {}, {}};
        readInto(in, hello.passport.proof);
        hello.passport.hasSecret = in.number(1) != 0;
        hello.profiles.resize(static_cast<std::size_t>(in.number(kMaxPlayers)));
        for (Profile& profile : hello.profiles) {
            copyInto(bytesOf(profile), in.block(kMaxProfileBlock));
        }
        hello.known = KnownChunks::read(in);
        return hello;
    }

    Build build;
    std::uint64_t endTick;
    std::string_view greeting;
    std::string_view contact;
    Passport passport;
    std::vector<Profile> profiles; // one for each player
    KnownChunks known;
};

/// The host's options that every later host keeps.
struct HouseRules {
    static HouseRules of(const Options& options) noexcept {
        return {options.players, options.spectators,
                static_cast<std::uint64_t>(std::ceil(options.spectatorDelay.count() * 1000))};
    }

    void applyTo(Options& options) const noexcept {
        options.players = players;
        options.spectators = spectators;
        options.spectatorDelay = Seconds{static_cast<double>(spectatorDelayMs) / 1000};
    }

    void write(WireWriter& out) const {
        out.number(players - 1);
        out.number(spectators);
        out.number(spectatorDelayMs);
    }

    static HouseRules read(WireReader& in) {
        return {static_cast<std::uint32_t>(in.number(kMaxPlayers - 1)) + 1,
                static_cast<std::uint32_t>(in.number(kMaxPlayers)), in.number(kLongestSpectatorDelayMs)};
    }

    static constexpr std::uint64_t kLongestSpectatorDelayMs = 600'000;

    std::uint32_t players = 1;
    std::uint32_t spectators = 0;
    std::uint64_t spectatorDelayMs = 0;
};

struct Welcome {
    void write(WireWriter& out) const {
        out.number(tick);
        lineage.write(out);
        out.number(checksumInterval - 1);
        rules.write(out);
        out.number(hostsSeats);
        roster.write(out);
        for (const Placement& place : places) {
            out.number(place.seat);
            out.number(place.nextOrder);
            out.number(place.isFormerSeat ? 1 : 0);
        }
    }

    static Welcome read(WireReader& in, std::size_t localPlayers) {
        Welcome welcome;
        welcome.tick = in.number(kMaxTick);
        welcome.lineage = Lineage::read(in);
        welcome.checksumInterval = in.number(kMaxTick) + 1;
        welcome.rules = HouseRules::read(in);
        welcome.hostsSeats = readSeats(in);

        welcome.roster = Roster::read(in);
        Seats own = 0;
        while (welcome.places.size() < localPlayers) {
            const auto seat = static_cast<std::uint32_t>(in.number(kMaxPlayers - 1));
            if ((std::exchange(own, own | only(seat)) & only(seat)) != 0) {
                in.refuse("two players have one seat");
            }
            welcome.places.push_back({seat, in.number(Roster::kMaxSerial), in.number(1) != 0});
        }
        return welcome;
    }

    std::uint64_t tick = 0; // of the keyframe that follows, and of the roster
    Lineage lineage;
    std::uint64_t checksumInterval = 1;
    HouseRules rules;
    Seats hostsSeats = 0;
    Roster roster;
    std::vector<Placement> places;
};

} // namespace gamekit::net::detail
