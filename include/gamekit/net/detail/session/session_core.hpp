#pragma once

#include "../../../wire/wire_format.hpp"
#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../guest/guest.hpp"
#include "../host/host.hpp"
#include "../replay/recorder.hpp"
#include "role.hpp"
#include "simulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

inline void requireSensible(const Options& options) {
    const auto need = [](bool condition, const char* remedy) { require(condition, "Session", remedy); };
    need(options.players >= 1 && options.players <= kMaxPlayers, "set players from 1 to 32");
    need(options.waitFor <= options.players, "waitFor is more than players, so the match would never start");
    need(options.spectators <= kMaxPlayers, "set spectators from 0 to 32");
    need(options.tickRate >= 1 && options.tickRate <= kMaxTickRate, "set tickRate from 1 to 240");
    need((std::max)(options.inputDelay, options.maxPrediction) <= kMaxTicksAhead,
         "set inputDelay and maxPrediction from 0 to 64");
    need(options.checksumInterval != 0, "set checksumInterval to 1 or more");
    need((std::max)({options.gameVersion.size(), options.greeting.size(), options.secret.size()}) <= kMaxTextBytes,
         "keep gameVersion, greeting and secret to 1024 bytes each");
    need(options.timeout.count() > 0 && options.seatHold.count() >= 0,
         "set timeout above zero, and seatHold to zero or more");
}

/// All of a Session that doesn't depend on the Input type.
class SessionCore : Pinned {
public:
    SessionCore(const WireFormat& wire, World& world, Transport& transport, Options options, Rules& rules)
        : simulation{wire, world, rules}, options_{std::move(options)}, transport_{transport} {
        requireSensible(options_);
        if (const std::vector<std::string> holes = simulation.wire.schema().audit(world); !holes.empty()) {
            fail<InvalidOperation>({"Session"}, {"the Schema fails its audit: ", holes.front()});
        }
        if (simulation.wire.fingerprint().size() > kMaxMessageBytes - (4 * kMaxTextBytes)) {
            fail<CapacityExceeded>({"Session"}, "the Schema's labels don't fit into one message; shorten them");
        }
        const Equipment equipment{options_, transport_, outbox_, simulation, recorder_};
        if (transport.isHost()) {
            settle(world, "Session");
            role_ = std::make_unique<Host>(equipment);
        } else {
            role_ = std::make_unique<Guest>(equipment);
        }
    }

    ~SessionCore() {
        if (!endReason_ && borrowed_.areThere() && !simulation.world.isDisposed() &&
            !simulation.world.hasPendingCommands()) {
            FirstError{}.run([this] { role_->noteLastState(); });
        }
        abandon("it quit");
    }

    void update(Seconds elapsed) {
        requireIdle("Session::update");
        require(std::isfinite(elapsed.count()) && elapsed.count() >= 0, "Session::update",
                "pass the time since the last update, finite and not negative");
        work("Session::update", [&] {
            role_->pass((std::min)(elapsed, kLongestElapsed));
            receive(elapsed);
            std::optional<std::string> ending = role_->advance();
            if (!endReason_) {
                ending_ = ending ? std::move(ending) : std::move(ending_);
                simulation.deliverCues(role_->settledTick());
            }
        });
    }

    void leave(std::string_view reason) {
        if (!endReason_ && !ending_) {
            ending_ = reason;
            if (!busy_) {
                work("Session::leave", [] {});
            }
        }
    }

    void record(Recorder::Sink sink, std::uint64_t keyframeInterval) {
        requireIdle("Session::record");
        if (recorder_.hasBegun()) {
            recorder_.finish(transport_.isHost() ? std::optional{Checkpoint{simulation.tick(), simulation.checksum()}}
                                                 : std::nullopt);
        }
        recorder_.start(std::move(sink), keyframeInterval);
    }

    void requireIdle(const char* operation) const {
        require(!busy_, operation, "an update is running; call this between updates");
    }

    [[nodiscard]] Role& role() const noexcept { return *role_; }
    [[nodiscard]] SessionState state() const noexcept { return endReason_ ? SessionState::Ended : role_->state(); }
    [[nodiscard]] std::string_view endReason() const noexcept { return endReason_ ? *endReason_ : std::string_view{}; }

    Simulation simulation;

private:
    static constexpr Seconds kLongestElapsed{86'400};
    static constexpr double kMostEventsInAnUpdate = 4096;
    static constexpr double kMostEventsInASecond = 32'768; // more than all guests together may send

    /// Runs `job`, and then ends the session if that is called for. An exception may leave half a tick, so it ends the
    /// session too.
    template <class Job>
    void work(const char* operation, Job job) {
        simulation.operation = operation;
        busy_ = true;
        const ScopeExit done{[this] { busy_ = false; }};
        ScopeExit onException{[this] { abandon("an error"); }};
        job();
        if (ending_ && !endReason_) {
            role_->conclude();
            simulation.deliverCues(kMaxTick); // what is left was predicted, and will never be confirmed
            endReason_ = std::move(ending_);
            role_->sayGoodbye(*endReason_);
        }
        transport_.flush();
        onException.dismiss();
    }

    void receive(Seconds elapsed) {
        const double most =
            kMostEventsInAnUpdate + (kMostEventsInASecond * (std::min)(elapsed, kLongestElapsed).count());
        for (auto left = static_cast<std::uint64_t>(most); left != 0; --left) {
            const std::optional<TransportEvent> event = transport_.poll();
            if (!event) {
                return;
            }
            simulation.stats.bytesReceived += event->bytes.size();
            role_->receive(*event);
        }
    }

    /// Tells the others if it can, and leaves the World alone. The reason is short enough to need no allocation.
    void abandon(const char* reason) noexcept {
        FirstError ignored; // the exception that is on its way to the game, if any, comes first
        if (!endReason_) {
            endReason_ = reason;
            ignored.run([&] { role_->sayGoodbye(reason); });
        }
        ignored.run([&] {
            role_->hangUp();
            transport_.flush();
        });
    }

    Options options_;
    Transport& transport_;
    Borrowed borrowed_{simulation.world, simulation.wire.schema()};
    Outbox outbox_{transport_, simulation.stats};
    Recorder recorder_{simulation, options_};
    std::unique_ptr<Role> role_;
    std::optional<std::string> ending_;
    std::optional<std::string> endReason_;
    bool busy_ = false;
};

} // namespace gamekit::net::detail
