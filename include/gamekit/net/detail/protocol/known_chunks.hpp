#pragma once

// A guest that has loaded the level tells the host what it has, as the hashes of the chunks of its encoded World. The
// bytes themselves decide where a chunk ends, so an insertion changes only the chunks around it. The host cuts its
// keyframes likewise, and sends a number for each chunk that the guest has. A snapshot's seal catches a false match.

#include "../../../core/detail/hasher.hpp"
#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gamekit::net::detail {

struct KnownChunks {
    static constexpr std::size_t kMost = 8192;
    static constexpr std::uint64_t kLeastScale = 11;
    static constexpr std::uint64_t kMostScale = 24;

    /// Lists the chunks of `bytes` in `chunks` too.
    static KnownChunks of(ByteView bytes, std::vector<ByteView>& chunks) {
        KnownChunks known;
        while (known.scale < kMostScale && bytes.size() >> (known.scale - 1) >= kMost) {
            ++known.scale;
        }
        for (chunks.clear(); !bytes.empty() && chunks.size() < kMost; bytes = bytes.subspan(chunks.back().size())) {
            known.hashes.push_back(hashOf(chunks.emplace_back(known.firstChunkOf(bytes))));
        }
        return known;
    }

    static std::uint64_t hashOf(ByteView chunk) noexcept {
        gamekit::detail::Hasher hasher;
        hasher.add(std::string_view{reinterpret_cast<const char*>(chunk.data()), chunk.size()});
        return hasher.digest();
    }

    /// It has from half to four times 2 to the `scale` bytes, unless they run out.
    [[nodiscard]] ByteView firstChunkOf(ByteView bytes) const noexcept {
        const std::size_t most = (std::min)(bytes.size(), std::size_t{4} << scale);
        std::uint64_t recent = 0; // a hash of the last 64 bytes
        for (std::size_t size = 1; size < most; ++size) {
            recent = (recent << 1U) + ((static_cast<std::uint64_t>(bytes[size - 1]) + 1) * 0x9E3779B97F4A7C15U);
            if (recent >> (64 - scale) == 0 && size >> (scale - 1) != 0) {
                return bytes.first(size);
            }
        }
        return bytes.first(most);
    }

    /// Takes no bytes if there are none.
    void write(WireWriter& out) const {
        if (!hashes.empty()) {
            out.number(scale - kLeastScale);
        }
        for (const std::uint64_t hash : hashes) {
            out.fixed(hash, 8);
        }
    }

    /// Reads to the end.
    static KnownChunks read(WireReader& in) {
        KnownChunks known;
        known.scale += in.left() != 0 ? in.number(kMostScale - kLeastScale) : 0;
        while (in.left() != 0 && known.hashes.size() < kMost) {
            known.hashes.push_back(in.fixed(8));
        }
        return known;
    }

    std::uint64_t scale = kLeastScale;
    std::vector<std::uint64_t> hashes;
};

} // namespace gamekit::net::detail
