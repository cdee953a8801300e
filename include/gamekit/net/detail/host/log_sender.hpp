#pragma once

#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "connection.hpp"
#include "host_log.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace gamekit::net::detail {

/// Gets the log to each guest. Pulses carry the latest frames, and those that a guest says it has missed: a transport
/// may be slow to resend, above all after a stall. Channel::Log carries whatever a guest has not said it has, as fast
/// as there is room, so a log that outruns the transport's window needs that only for what was lost.
class LogSender {
public:
    LogSender(const Equipment& equipment, const HostLog& log) noexcept : equipment_{equipment}, log_{&log} {}

    void serve(Connection& connection) const {
        while (
            connection.followsLog() && log_->endFor(connection) >= connection.nextFrame + kFramesInABatch &&
            (!connection.keyframe || connection.framesSent <= connection.keyframeBytesSent) && // they share the window
            equipment_.transport.backlog(connection.peer) < kMaxBytesInFlight) {
            sendBatch(connection);
        }
    }

    /// Sends all that is left for it to see, and the checksum of the state that it leads to, if that is known.
    void finish(Connection& connection, const std::optional<Checkpoint>& last) const {
        while (connection.nextFrame < log_->endFor(connection)) {
            sendBatch(connection);
        }
        if (last) {
            writeCheckpoint(equipment_.outbox.begin(Message::Last), *last);
            equipment_.outbox.send(connection.peer, Channel::Log);
        }
        connection.toldLast = true;
    }

    /// The most old frames in a pulse.
    [[nodiscard]] std::uint64_t mostRepeats() const noexcept { return (std::max)(8U, equipment_.options.tickRate / 8); }

    /// Where a pulse that goes up to `end` starts: it holds the `fresh` frames, the one before, and more if they are
    /// small.
    [[nodiscard]] std::uint64_t firstToRepeat(std::uint64_t end, std::uint64_t fresh) const noexcept {
        const FrameLog& frames = log_->frames();
        const std::uint64_t most =
            (std::min)(end - (std::min)(end, frames.first()), (std::max)(mostRepeats(), fresh + 1));
        std::uint64_t count = 0;
        for (std::size_t size = 0; count < most; ++count) {
            size += frames.at(end - count - 1).size() + 1;
            if (size > (count > fresh ? kSmallPulseBytes : kMaxBytesInFlight)) {
                break;
            }
        }
        return end - count;
    }

    void sendPulse(const Connection& connection, const Echo& echo, std::uint64_t fresh, int copies) const {
        const std::uint64_t end = log_->endFor(connection);
        const auto send = [&](std::uint64_t from, int count) {
            WireWriter out = equipment_.outbox.begin(Message::HostPulse);
            echo.write(out);
            writeFrames(out, from, end, kMaxMessageBytes);
            equipment_.outbox.sendPulse(connection.peer, count);
        };
        send(firstToRepeat(end, fresh), 1);
        if (connection.followsLog() && connection.missing != 0) {
            WireWriter out = equipment_.outbox.begin(Message::Frames);
            writeFrames(out, connection.logEnd, (std::min)(connection.logEnd + connection.missing, end), kRepairBytes);
            equipment_.outbox.sendPulse(connection.peer, 1);
        }
        if (copies > 1) {
            equipment_.transport.flush();
            send(end, copies - 1);
        }
    }

private:
    static constexpr std::uint64_t kFramesInABatch = 4;
    static constexpr std::size_t kBatchBytes = std::size_t{4} << 10;
    static constexpr std::size_t kRepairBytes = 1024;
    static constexpr std::size_t kSmallPulseBytes = 72;

    void sendBatch(Connection& connection) const {
        WireWriter out = equipment_.outbox.begin(Message::Frames);
        connection.nextFrame = writeFrames(out, connection.nextFrame, log_->endFor(connection), kBatchBytes);
        connection.framesSent += out.size();
        equipment_.outbox.send(connection.peer, Channel::Log);
    }

    /// Writes `tick`, and the frames up to `end` until the message has `enough` bytes. Returns the tick after them.
    std::uint64_t writeFrames(WireWriter& out, std::uint64_t tick, std::uint64_t end, std::size_t enough) const {
        out.number(tick);
        for (; tick < end && out.size() < enough; ++tick) {
            out.block(log_->frames().at(tick));
        }
        return tick;
    }

    Equipment equipment_;
    const HostLog* log_;
};

} // namespace gamekit::net::detail
