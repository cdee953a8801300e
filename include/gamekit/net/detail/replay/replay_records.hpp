#pragma once

// A replay is a header and then records. The first is a keyframe. A frame follows for each tick, with more keyframes
// between them for seeking, and then the end mark. Nothing is ever rewritten, so a file that is cut anywhere is a
// shorter replay.
//
// A record is its kind, its size, a check of those two, its bytes and a seal. The check tells a damaged size from a
// cut. Each seal covers all since the seal before, and that one too, so no record can be lost or moved. Format 1 has
// no checks and no end mark, and its seals aren't chained.

#include "../../../math/random.hpp"
#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gamekit::net::detail {

inline constexpr std::string_view kReplayMagic = "gamekit replay";
inline constexpr std::uint64_t kReplayVersion = 2;
inline constexpr std::size_t kCheckBytes = 2;
inline constexpr std::size_t kSealBytes = 4;
/// Closes the file. It has no zeros, and shows that a file which seems cut has lost bytes further up.
inline constexpr std::string_view kReplayTrailer = "gamekit end";

enum class Record : std::uint8_t {
    Frame = 1,
    Keyframe,
    End, // the host's checksum of the last state, or nothing
};

/// Its last byte is never zero, so that the zeros which a crash can leave at the end of a file are no part of a record.
inline std::uint64_t sealOf(ByteView bytes, std::uint64_t sealBefore = 0) {
    std::uint64_t hash = bytes.size() ^ (sealBefore << 32);
    for (WireReader in{bytes}; in.left() != 0;) {
        hash = math::Random{hash ^ in.fixed(in.left() < 8 ? in.left() : 8)}.next();
    }
    return (hash >> 32) | 0x80000000U;
}

inline std::uint64_t checkOf(Record kind, std::uint64_t size) noexcept {
    return math::Random{(size << 8) | static_cast<std::uint64_t>(kind)}.next() >> (64 - (8 * kCheckBytes));
}

/// Appends a record to `bytes`, which are sealed up to `sealed`. Returns its seal.
inline std::uint64_t appendRecord(Bytes& bytes, std::size_t sealed, std::uint64_t sealBefore, Record kind,
                                  ByteView content) {
    WireWriter out{bytes};
    out.fixed(static_cast<std::uint64_t>(kind), 1);
    out.number(content.size());
    out.fixed(checkOf(kind, content.size()), kCheckBytes);
    out.raw(content);
    const std::uint64_t seal = sealOf(ByteView{bytes}.subspan(sealed), sealBefore);
    out.fixed(seal, kSealBytes);
    return seal;
}

/// Goes through the records of a file, which it borrows.
class RecordReader {
public:
    enum class Outcome : std::uint8_t { Whole, Cut, Damaged };

    RecordReader(ByteView file, std::size_t headerSize, std::uint64_t version) noexcept
        : file_{file}, place_{headerSize}, version_{version} {}

    [[nodiscard]] std::size_t place() const noexcept { return place_; }
    [[nodiscard]] ByteView rest() const noexcept { return file_.subspan(place_); }

    /// Moves on only past a whole record.
    Outcome next(Record& kind, ByteView& content) {
        WireReader in{rest()};
        kind = static_cast<Record>(in.fixed(1));
        const std::uint64_t size = in.number();
        const bool checked = version_ == 1 || in.fixed(kCheckBytes) == checkOf(kind, size);
        if (in.ok() ? !checked : rest().size() >= kLongestHead) {
            return Outcome::Damaged;
        }
        content = in.raw(size);
        const std::size_t end = file_.size() - in.left();
        const std::uint64_t seal = in.fixed(kSealBytes);
        if (!in.ok()) {
            return endsInOrder() ? Outcome::Damaged : Outcome::Cut;
        }
        if (seal != sealOf(file_.subspan(sealed_, end - sealed_), sealBefore_)) {
            return Outcome::Damaged;
        }
        sealBefore_ = version_ == 1 ? 0 : seal;
        sealed_ = place_ = end + kSealBytes;
        return Outcome::Whole;
    }

private:
    static constexpr std::size_t kLongestHead = 1 + 10 + kCheckBytes;

    /// True if the rest, which is less than the record that it opens with, closes as only an uncut file does.
    [[nodiscard]] bool endsInOrder() const {
        const ByteView bytes = rest();
        if (version_ != 1) {
            return std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()}.ends_with(
                kReplayTrailer);
        }
        for (std::size_t size = 1; size <= kMaxFrameBytes && size + kSealBytes + 2 <= bytes.size(); ++size) {
            Bytes frame; // with the size that it must have had, in case that is what was damaged
            WireWriter out{frame};
            out.fixed(static_cast<std::uint64_t>(Record::Frame), 1);
            out.number(size);
            const std::size_t whole = frame.size() + size + kSealBytes;
            if (whole <= bytes.size() && bytes[bytes.size() - whole] == frame.front()) {
                out.raw(bytes.last(size + kSealBytes).first(size));
                if (WireReader{bytes.last(kSealBytes)}.fixed(kSealBytes) == sealOf(frame)) {
                    return true;
                }
            }
        }
        return false;
    }

    ByteView file_;
    std::size_t place_;
    std::uint64_t version_;
    std::size_t sealed_ = 0; // the first seal covers the header too
    std::uint64_t sealBefore_ = 0;
};

} // namespace gamekit::net::detail
