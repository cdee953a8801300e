#pragma once

#include "../protocol/known_chunks.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

namespace gamekit::net::detail {

/// Writes keyframes for one guest, a piece at a time. If that has chunks, a piece is a list of their numbers from 1,
/// with a 0 before each block of other bytes.
class PatchWriter {
public:
    PatchWriter() = default;

    explicit PatchWriter(const KnownChunks& known) : cutter_{known.scale, {}} {
        for (std::size_t number = 0; number < known.hashes.size(); ++number) {
            numbers_.emplace(known.hashes[number], number + 1);
        }
    }

    void restart() noexcept { unknown_ = 0; }

    /// Writes about `room` bytes, and returns how many of `rest` they stand for.
    std::size_t writePiece(WireWriter& out, ByteView rest, std::size_t room) {
        if (numbers_.empty()) {
            out.raw(rest.first((std::min)(rest.size(), room)));
            return (std::min)(rest.size(), room);
        }
        std::size_t done = 0;
        while (done < rest.size() && done < kMostInAPiece && out.size() < room) {
            const ByteView next = rest.subspan(done);
            const ByteView chunk = unknown_ == 0 ? cutter_.firstChunkOf(next) : next.first(unknown_);
            if (const auto found = unknown_ == 0 ? numbers_.find(KnownChunks::hashOf(chunk)) : numbers_.end();
                found != numbers_.end()) {
                out.number(found->second);
                done += chunk.size();
            } else {
                const ByteView block = chunk.first((std::min)(chunk.size(), room - out.size()));
                out.number(0);
                out.block(block);
                done += block.size();
                unknown_ = chunk.size() - block.size();
            }
        }
        return done;
    }

private:
    static constexpr std::size_t kMostInAPiece = std::size_t{64} << 10; // bounds the time of an update

    KnownChunks cutter_;
    std::map<std::uint64_t, std::size_t> numbers_; // by hash
    std::size_t unknown_ = 0;                      // what is left of a chunk that the guest lacks
};

} // namespace gamekit::net::detail
