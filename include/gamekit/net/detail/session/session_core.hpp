#pragma once

#include "../../../wire/wire_format.hpp"
#include "../../handover.hpp"
#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../guest/guest.hpp"
#include "../host/host.hpp"
#include "../replay/recorder.hpp"
#include "inbox.hpp"
#include "legacy.hpp"
#include "role.hpp"
#include "simulation.hpp"
#include "switchboard.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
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
    need(options.localPlayers >= 1 && options.localPlayers <= kMaxPlayers,
         "set localPlayers from 1 to 32, or plays to false");
    need(options.profiles.size() <= options.localPlayers, "there are more profiles than localPlayers");
    need(options.contact.size() <= kMaxProfileBytes, "keep contact to 256 bytes");
    need(options.spectatorDelay.count() >= 0 && options.spectatorDelay.count() <= 600,
         "set spectatorDelay from 0 to 600 seconds");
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
        : simulation{wire, world, rules}, options_{std::move(options)}, legacy_{std::move(options_.resume.legacy_)},
          transport_{transport, options_.keepConnections} {
        if (legacy_) {
            Legacy::carryOver(legacy_->options, options_);
        }
        if (legacy_ && legacy_->match) {
            legacy_->match->rules.applyTo(options_);
        }
        requireSensible(options_);
        passport_ = legacy_ ? legacy_->passport : Passport::of(options_.secret);
        lineage_ = legacy_ ? legacy_->lineage : Lineage{};
        locals_.resize(options_.plays ? options_.localPlayers : 0);
        for (std::size_t local = 0; legacy_ && local < locals_.size(); ++local) {
            locals_[local].orders = legacy_->orders[local];
        }
        if (const std::vector<std::string> holes = simulation.wire.schema().audit(world); !holes.empty()) {
            fail<InvalidOperation>({"Session"}, {"the Schema fails its audit: ", holes.front()});
        }
        simulation.rules.requireWhole();
        if (simulation.wire.fingerprint().size() > kMaxMessageBytes - (16 * kMaxTextBytes)) {
            fail<CapacityExceeded>({"Session"}, "the Schema's labels don't fit into one message; shorten them");
        }
        const Equipment equipment{options_, transport_, outbox_, simulation, recorder_, locals_, passport_, lineage_};
        if (transport.isHost()) {
            require(!legacy_ || legacy_->match, "Session",
                    "this peer never had the match's state, or lost it to an exception; resume as a guest");
            settle(world, "Session");
            role_ = std::make_unique<Host>(equipment, legacy_ ? &*legacy_->match : nullptr);
        } else {
            role_ = std::make_unique<Guest>(equipment);
        }
        transport_.begin();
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
            if (role_->state() != SessionState::Joining) {
                legacy_.reset();
            }
            if (!endReason_) {
                ending_ = ending ? std::move(ending) : std::move(ending_);
                simulation.deliverCues(role_->settledTick());
                simulation.announce(Motion::Kind::Updated, static_cast<float>(role_->phase()));
            }
        });
    }

    FileResult send(const char* operation, Bytes bytes, std::uint32_t local) {
        require(!simulation.isBusy(), operation, "a tick is running, and may run again; send orders between ticks");
        require(local < locals_.size(), operation, "this machine has no such player; see plays and localPlayers");
        if (bytes.size() > kMaxOrderBytes) {
            return FileResult{
                join({"the order takes ", toText(bytes.size()), " bytes; the most is ", toText(kMaxOrderBytes)})};
        }
        require(simulation.rules.decode(Payload::Order, bytes) != nullptr, operation,
                "the order can't be read back, as when its codec refuses it");
        TimedOrder order{0, std::move(bytes), {}};
        role_->claimIds(order);
        return locals_[local].orders.add(std::move(order), seenTick());
    }

    void keepAlive() {
        ScopeExit onException{[this] { ending_ = "an error"; }}; // a message may have been lost
        inbox_.putAside([this](const TransportEvent& event) {
            const bool opens = event.kind == TransportEvent::Kind::Connected && !transport_.isHost();
            if (opens) { // a host speaks only to those that have said hello
                role_->receive(event);
            }
            return opens;
        });
        onException.dismiss();
    }

    [[nodiscard]] Handover handover() {
        requireIdle("Session::handover");
        leave("it hands over");
        Legacy legacy{{}, passport_, {}, lineage_, concluded_ ? role_->matchState() : std::nullopt};
        Legacy::carryOver(options_, legacy.options);
        if (legacy.match) {
            simulation.capture(legacy.match->keyframe.state);
        } else if (legacy_ && role_->state() == SessionState::Joining) {
            legacy.match = legacy_->match;
        }
        for (const LocalPlayer& player : locals_) {
            legacy.orders.emplace_back(player.orders).close(simulation.witness, seenTick());
        }
        Handover result;
        result.legacy_ = std::make_shared<const Legacy>(std::move(legacy));
        return result;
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

    [[nodiscard]] std::span<const LocalPlayer> locals() const noexcept { return locals_; }
    [[nodiscard]] std::uint32_t tickRate() const noexcept { return options_.tickRate; }
    [[nodiscard]] Role& role() const noexcept { return *role_; }
    [[nodiscard]] SessionState state() const noexcept { return endReason_ ? SessionState::Ended : role_->state(); }
    [[nodiscard]] std::string_view endReason() const noexcept { return endReason_ ? *endReason_ : std::string_view{}; }

    Simulation simulation;

private:
    static constexpr Seconds kLongestElapsed{86'400};
    static constexpr double kMostEventsInAnUpdate = 4096;
    static constexpr double kMostEventsInASecond = 32'768; // more than all guests together may send

    /// How many confirmed ticks the World shows.
    [[nodiscard]] std::uint64_t seenTick() const noexcept {
        const bool showsLegacy = role_->state() == SessionState::Joining && legacy_ && legacy_->match;
        return showsLegacy ? legacy_->match->keyframe.tick : role_->confirmedTick();
    }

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
            simulation.announce(Motion::Kind::Restarted);
            endReason_ = std::move(ending_);
            concluded_ = true;
            transport_.noteEnd();
            role_->sayGoodbye(*endReason_);
        }
        transport_.flush();
        onException.dismiss();
    }

    void receive(Seconds elapsed) {
        const double most =
            kMostEventsInAnUpdate + (kMostEventsInASecond * (std::min)(elapsed, kLongestElapsed).count());
        for (auto left = static_cast<std::uint64_t>(most); left != 0 && role_->isListening(); --left) {
            const std::optional<TransportEvent> event = inbox_.next();
            if (!event) {
                return;
            }

            role_->receive(*event);
        }
    }

    /// Tells the others if it can, and leaves the World alone. The reason is short enough to need no allocation.
    void abandon(const char* reason) noexcept {
        FirstError ignored; // the exception that is on its way to the game, if any, comes first
        transport_.noteEnd();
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
    std::shared_ptr<const Legacy> legacy_; // until the World holds the new match
    Passport passport_;
    Lineage lineage_;
    std::vector<LocalPlayer> locals_;
    Switchboard transport_;
    Inbox inbox_{transport_, simulation.stats, options_.maxSnapshotBytes};
    Borrowed borrowed_{simulation.world, simulation.wire.schema()};
    Outbox outbox_{transport_, simulation.stats};
    Recorder recorder_{simulation, options_};
    std::unique_ptr<Role> role_;
    std::optional<std::string> ending_;
    std::optional<std::string> endReason_;
    bool concluded_ = false; // it ended in order, so the World holds a confirmed tick
    bool busy_ = false;
};

} // namespace gamekit::net::detail
