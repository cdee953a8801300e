#pragma once

#include "../../limits.hpp"
#include "../basics.hpp"
#include "../protocol/joining.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "connection.hpp"
#include "host_log.hpp"
#include "seating.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace gamekit::net::detail {

/// Sends keyframes to the guests that join or need healing. However many ask, it encodes few, holds few, and gives the
/// transport only a little of each at a time.
class KeyframeSender {
public:
    KeyframeSender(const Equipment& equipment, HostLog& log, const Seating& seating) noexcept
        : equipment_{equipment}, log_{&log}, seating_{&seating} {}

    void serve(std::span<Connection> connections, Seconds now) {
        const auto slot = std::find_if(held_.begin(), held_.end(), [](const auto& held) { return held.expired(); });
        if (slot != held_.end() && now >= nextEncoding_) {
            if (const auto [prompt, delayed] = startOne(connections, now); prompt || delayed) {
                *slot = prompt;
                nextEncoding_ = now + kEncodingInterval;
            }
        }
        for (Connection& connection : connections) {
            if (connection.keyframe && connection.keyframeTick > log_->endFor(connection)) {
                connection.excuse(now);
                continue;
            }
            for (int count = 0; count < kMostPiecesInAnUpdate && connection.keyframe &&
                                equipment_.transport.backlog(connection.peer) + kPieceBytes <= kBytesUnderWay;
                 ++count) {
                sendPiece(connection);
                connection.lastProgress = now;
                connection.leastLag = kMaxTick;
            }
        }
    }

private:
    static constexpr Seconds kEncodingInterval{0.1};
    static constexpr std::size_t kPieceBytes = std::size_t{4} << 10;
    static constexpr std::size_t kBytesUnderWay = kMaxBytesInFlight - kPieceBytes; // the log needn't wait for room

    static constexpr int kMostPiecesInAnUpdate = 256; // a transport that compresses may have room for all

    /// Healing comes first, because the state that it needs is kept only briefly. All who wait to join share one. Those
    /// who are held behind get the second, which takes up no slot while they wait for it.
    std::array<std::shared_ptr<const Bytes>, 2> startOne(std::span<Connection> connections, Seconds now) const {
        std::array<std::shared_ptr<const Bytes>, 2> keyframes;
        const auto start = [&](Connection& connection, std::uint64_t tick) {
            std::shared_ptr<const Bytes>& keyframe = keyframes[connection.delay != 0 ? 1 : 0];
            keyframe = keyframe ? keyframe : std::make_shared<const Bytes>(log_->keyframeFor(tick));
            connection.keyframe = keyframe;
            connection.keyframeTick = WireReader{*keyframe}.number();
            connection.keyframeSent = connection.keyframeBytesSent = connection.framesSent = 0;
            connection.patches.restart();
            connection.lastProgress = now;
        };
        std::optional<std::uint64_t> healing;
        for (Connection& connection : connections) {
            if (connection.desyncedAt && connection.desyncedAt == healing.value_or(*connection.desyncedAt)) {
                healing = std::exchange(connection.desyncedAt, std::nullopt);
                start(connection, *healing);
            }
        }
        for (Connection& connection : connections) {
            if (!healing && connection.stage == Connection::Stage::Queued) {
                start(connection, equipment_.simulation.tick());
                connection.stage = Connection::Stage::Loading;
                connection.confirmed = connection.logEnd = connection.nextFrame = equipment_.simulation.tick();
                WireWriter out = equipment_.outbox.begin(Message::Welcome);
                Welcome{equipment_.simulation.tick(),
                        equipment_.lineage,
                        equipment_.options.checksumInterval,
                        HouseRules::of(equipment_.options),
                        seating_->own(),
                        log_->roster(),
                        connection.places}
                    .write(out);
                equipment_.outbox.send(connection.peer, Channel::Log);
            }
        }
        return keyframes;
    }

    void sendPiece(Connection& connection) const {
        const ByteView rest = ByteView{*connection.keyframe}.subspan(connection.keyframeSent);

        WireWriter out = equipment_.outbox.begin(Message::Keyframe);
        out.number(connection.keyframe->size());
        const std::size_t done = connection.patches.writePiece(out, rest, kPieceBytes);
        connection.keyframeSent += done;
        connection.keyframeBytesSent += out.size();
        equipment_.outbox.send(connection.peer, Channel::Bulk);
        if (done == rest.size()) {
            connection.keyframe.reset();
        }
    }

    Equipment equipment_;
    HostLog* log_;
    const Seating* seating_;
    std::array<std::weak_ptr<const Bytes>, 4> held_;
    Seconds nextEncoding_{};
};

} // namespace gamekit::net::detail
