#pragma once

// ChaCha20-Poly1305, with a key for each direction. A message's nonce is its channel and its number on that channel.
// The reliable channels keep their order, so only a pulse has to carry its number.

#include "../../net/detail/basics.hpp"
#include "../../net/transport.hpp"
#include "../../wire/wire_reader.hpp"
#include "../../wire/wire_writer.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>

namespace gamekit::net::detail {

inline const unsigned char* unsignedBytes(ByteView bytes) noexcept {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// Wipes itself.
struct SecretKey {
    SecretKey() = default;
    SecretKey(const SecretKey&) = default;
    SecretKey& operator=(const SecretKey&) = default;
    ~SecretKey() { sodium_memzero(bytes.data(), bytes.size()); }

    std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_KEYBYTES> bytes{};
};

class Cipher {
public:
    static constexpr std::size_t kTagBytes = crypto_aead_chacha20poly1305_ietf_ABYTES;

    Cipher(const SecretKey& receiving, const SecretKey& sending) noexcept : receiving_{receiving}, sending_{sending} {}

    /// Appends the message to `sealed`.
    void seal(Channel channel, ByteView message, Bytes& sealed) {
        std::uint64_t& number = sent_[static_cast<std::size_t>(channel)];
        WireWriter out{sealed};
        if (channel == Channel::Pulse) {
            out.number(number);
        }
        auto* const place = reinterpret_cast<unsigned char*>(out.extend(message.size() + kTagBytes).data());
        crypto_aead_chacha20poly1305_ietf_encrypt(place, nullptr, unsignedBytes(message), message.size(), nullptr, 0,
                                                  nullptr, nonceOf(channel, number++).data(), sending_.bytes.data());
    }

    /// False for all but the peer's own next message, or a pulse of its that has not been opened before.
    [[nodiscard]] bool open(Channel channel, ByteView sealed, Bytes& message) {
        std::uint64_t& next = received_[static_cast<std::size_t>(channel)];
        WireReader in{sealed};
        const std::uint64_t number = channel == Channel::Pulse ? in.number() : next;
        const ByteView text = in.raw(in.left());
        const bool isOld =
            number < next && (next - number > kWindow || opened_[static_cast<std::size_t>(next - number - 1)]);
        if (text.size() < kTagBytes || isOld) {
            return false;
        }
        message.resize(text.size()); // never empty, since a null place would have libsodium only verify
        if (crypto_aead_chacha20poly1305_ietf_decrypt(reinterpret_cast<unsigned char*>(message.data()), nullptr,
                                                      nullptr, unsignedBytes(text), text.size(), nullptr, 0,
                                                      nonceOf(channel, number).data(), receiving_.bytes.data()) != 0) {
            return false;
        }
        message.resize(text.size() - kTagBytes);
        if (channel == Channel::Pulse && number >= next) {
            opened_ <<= static_cast<std::size_t>(std::min<std::uint64_t>(number - next, kWindow) + 1);
        }
        next = (std::max)(next, number + 1);
        if (channel == Channel::Pulse) {
            opened_.set(static_cast<std::size_t>(next - number - 1));
        }
        return true;
    }

private:
    static constexpr std::size_t kWindow = 256; // a pulse that more have overtaken is as good as lost

    using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

    static Nonce nonceOf(Channel channel, std::uint64_t number) noexcept {
        Nonce nonce{};
        for (std::size_t index = 0; index < sizeof number; ++index) {
            nonce[index] = static_cast<unsigned char>(number >> (8 * index));
        }
        nonce.back() = static_cast<unsigned char>(channel);
        return nonce;
    }

    SecretKey receiving_;
    SecretKey sending_;
    std::array<std::uint64_t, 3> sent_{};
    std::array<std::uint64_t, 3> received_{};
    std::bitset<kWindow> opened_; // the latest pulse first
};

} // namespace gamekit::net::detail
