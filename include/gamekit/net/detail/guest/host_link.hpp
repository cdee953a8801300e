#pragma once

#include "../../../wire/wire_writer.hpp"
#include "../../limits.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../protocol/joining.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"

#include <optional>
#include <utility>

namespace gamekit::net::detail {

/// A guest's connection: whether there is one, how long it has been silent, and when it needs a pulse.
class HostLink {
public:
    explicit HostLink(const Equipment& equipment) noexcept : equipment_{equipment} {}

    /// While the connection is open.
    [[nodiscard]] std::optional<PeerId> host() const noexcept { return host_; }
    [[nodiscard]] bool isLost() const noexcept { return hasTimedOut(silence_, equipment_.options); }

    void pass(Seconds elapsed) noexcept {
        silence_ += towardsTimeout(elapsed, equipment_.options);
        sincePulse_ += elapsed;
        elapsed_ = elapsed;
    }

    void hear() noexcept { silence_ = {}; }
    void hearPulse() noexcept { ++unanswered_; }
    void open(PeerId host) noexcept { host_ = host; }
    void noteClosed() noexcept { host_.reset(); }

    void hangUp() {
        if (const std::optional<PeerId> host = std::exchange(host_, std::nullopt)) {
            equipment_.transport.disconnect(*host);
        }
    }

    void sayHello(KnownChunks known) const {
        const Options& options = equipment_.options;
        const Bytes schema = equipment_.simulation.wire.fingerprint();
        Hello hello{Build::of(equipment_.simulation, options, schema),
                    options.endTick.value_or(kMaxTick),
                    options.greeting,
                    options.contact,
                    equipment_.passport,
                    options.profiles,
                    std::move(known)};
        hello.profiles.resize(equipment_.locals.size());
        WireWriter out = equipment_.outbox.begin(Message::Hello);
        hello.write(out);
        send();
    }

    /// Sends the outbox's message on Channel::Log.
    void send() const {
        if (host_) {
            equipment_.outbox.send(*host_, Channel::Log);
        }
    }

    /// How many copies of a pulse this update should send.
    [[nodiscard]] int pulsesDue(bool hasFreshInputs, bool hasJoined) const noexcept {
        // A host that has stalled needs few reminders, and has room for few.
        const Seconds interval = silence_ > kLongestUpdate && hasJoined ? kLongestUpdate : kPulseInterval;
        return host_ ? pulsesToSend(hasFreshInputs || sincePulse_ >= interval, elapsed_, unanswered_) : 0;
    }

    /// Sends the outbox's message as a pulse.
    void sendPulse(int copies) {
        if (host_) {
            equipment_.outbox.sendPulse(*host_, copies);
            sincePulse_ = {};
            unanswered_ = 0;
        }
    }

private:
    Equipment equipment_;
    std::optional<PeerId> host_;
    Seconds silence_{};
    Seconds elapsed_{}; // in this update
    Seconds sincePulse_ = kPulseInterval;
    int unanswered_ = 0; // the host's pulses since then
};

} // namespace gamekit::net::detail
