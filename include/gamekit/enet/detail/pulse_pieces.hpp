#pragma once

// A pulse that is too long for one datagram travels in pieces, each of them: the pulse's serial number, the count of
// its pieces, the piece's index, and the bytes. ENet could split it, but up to 1.3.18 each pulse that loses a part
// counts against the receiver's maximumWaitingData for good.

#include "../../net/detail/basics.hpp"
#include "../../net/limits.hpp"
#include "../../wire/wire_reader.hpp"
#include "../../wire/wire_writer.hpp"

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// Splits and joins the pulses of one connection.
class PulsePieces {
public:
    static constexpr std::size_t kPieceBytes = 1300;

    template <class Send>
    void split(ByteView pulse, Send send) {
        const std::size_t count = (pulse.size() + kPieceBytes - 1) / kPieceBytes;
        ++sent_;
        for (std::size_t index = 0; index < count; ++index) {
            const ByteView rest = pulse.subspan(index * kPieceBytes);
            piece_.clear();
            WireWriter out{piece_};
            out.fixed(sent_, sizeof(Serial));
            out.number(count);
            out.number(index);
            out.raw(rest.first((std::min)(rest.size(), kPieceBytes)));
            send(ByteView{piece_});
        }
    }

    /// The pulse that this piece completes, until the next call. A malformed piece is as good as lost.
    std::optional<ByteView> join(ByteView piece) {
        WireReader in{piece};
        const auto serial = static_cast<Serial>(in.fixed(sizeof(Serial)));
        const auto count = static_cast<std::size_t>(in.number(kMostPieces));
        const auto index = static_cast<std::size_t>(in.number(kMostPieces));
        const bool last = index + 1 == count;
        if (!in.ok() || index >= count || (last ? in.left() > kPieceBytes : in.left() != kPieceBytes)) {
            return std::nullopt;
        }
        partials_.resize(kMostPartials);
        Partial& partial = partials_[serial % kMostPartials];
        if (partial.serial != serial || partial.count != count) {
            partial.serial = serial;
            partial.count = count;
            partial.arrived.reset();
            partial.bytes.resize(count * kPieceBytes);
        }
        if (partial.arrived[index]) {
            return std::nullopt;
        }
        partial.arrived[index] = true;
        const ByteView bytes = in.raw(in.left());
        std::copy(bytes.begin(), bytes.end(), &partial.bytes[index * kPieceBytes]);
        if (last) {
            partial.bytes.resize((index * kPieceBytes) + bytes.size());
        }
        return partial.arrived.count() == count ? std::optional<ByteView>{partial.bytes} : std::nullopt;
    }

private:
    using Serial = std::uint32_t;

    static constexpr std::size_t kMostPieces = (kMaxMessageBytes / kPieceBytes) + 1;
    static constexpr std::size_t kMostPartials = 8; // so that pulses may overtake each other

    struct Partial {
        Serial serial = 0;
        std::size_t count = 0;
        std::bitset<kMostPieces> arrived;
        Bytes bytes;
    };

    Serial sent_ = 0;
    Bytes piece_;
    std::vector<Partial> partials_;
};

} // namespace gamekit::net::detail
