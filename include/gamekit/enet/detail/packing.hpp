#pragma once

// A host's Bulk messages to one guest are one zstd stream, flushed after each. So a snapshot's pieces compress about as
// well as the whole would, and the session sees its size in the first, before any more is unpacked.

#include "../../net/detail/basics.hpp"
#include "../../net/limits.hpp"

#include <zstd.h>

#include <cstddef>
#include <memory>
#include <optional>

namespace gamekit::net::detail {

inline constexpr int kPackingWindowLog = 19;
/// Packing adds less than this to a message.
inline constexpr std::size_t kPackingSlack = 1024;

class Packer {
public:
    /// The result lies in `room`. Nothing if there is too little memory.
    [[nodiscard]] std::optional<ByteView> pack(ByteView message, Bytes& room) {
        if (!context_) {
            context_.reset(ZSTD_createCCtx());
            if (!context_) {
                return std::nullopt;
            }
            ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
            ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, kPackingWindowLog);
        }
        room.resize(message.size() + kPackingSlack);
        ZSTD_inBuffer in{message.data(), message.size(), 0};
        ZSTD_outBuffer out{room.data(), room.size(), 0};
        const bool flushed = ZSTD_compressStream2(context_.get(), &out, &in, ZSTD_e_flush) == 0;
        return flushed ? std::optional{ByteView{room}.first(out.pos)} : std::nullopt;
    }

private:
    struct Free {
        void operator()(ZSTD_CCtx* context) const noexcept { ZSTD_freeCCtx(context); }
    };

    std::unique_ptr<ZSTD_CCtx, Free> context_;
};

class Unpacker {
public:
    /// The result lasts until the next call. Nothing if it is malformed, or longer than a message can be.
    [[nodiscard]] std::optional<ByteView> unpack(ByteView packed) {
        if (!context_) {
            room_.resize(kMaxMessageBytes + 1);
            context_.reset(ZSTD_createDCtx());
            if (!context_) {
                return std::nullopt;
            }
            ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kPackingWindowLog);
        }
        ZSTD_inBuffer in{packed.data(), packed.size(), 0};
        ZSTD_outBuffer out{room_.data(), room_.size(), 0};
        const bool sound = packed.empty() || ZSTD_isError(ZSTD_decompressStream(context_.get(), &out, &in)) == 0;
        return sound && in.pos == in.size && out.pos != out.size ? std::optional{ByteView{room_}.first(out.pos)}
                                                                 : std::nullopt;
    }

private:
    struct Free {
        void operator()(ZSTD_DCtx* context) const noexcept { ZSTD_freeDCtx(context); }
    };

    std::unique_ptr<ZSTD_DCtx, Free> context_;
    Bytes room_;
};

} // namespace gamekit::net::detail
