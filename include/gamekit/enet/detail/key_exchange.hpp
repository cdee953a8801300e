#pragma once

// libsodium's crypto_kx, with new key pairs for each connection. The host offers its public key and a salt, and the
// guest answers with its own key and an empty sealed message. Each session key is then hashed under the join code,
// stretched by crypto_pwhash, so only those who have the code can get it. The host seals nothing before it has opened
// the answer: someone who only knocks gets nothing to test guesses against.

#include "../../net/detail/basics.hpp"
#include "cipher.hpp"

#include <sodium.h>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace gamekit::net::detail {

using Salt = std::array<std::byte, crypto_pwhash_SALTBYTES>;

/// All zeros for no code. Nothing if there is too little memory.
inline std::optional<SecretKey> keyOfJoinCode(std::string_view code, const Salt& salt) {
    constexpr unsigned passes = 2; // libsodium's "interactive" limits, which both sides must keep to in every version
    constexpr std::size_t memory = std::size_t{64} << 20;
    SecretKey key;
    if (!code.empty() && crypto_pwhash(key.bytes.data(), key.bytes.size(), code.data(), code.size(),
                                       unsignedBytes(salt), passes, memory, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        return std::nullopt;
    }
    return key;
}

/// One side's key pair.
class KeyExchange {
public:
    static constexpr std::size_t kPublicKeyBytes = crypto_kx_PUBLICKEYBYTES;

    KeyExchange() noexcept { crypto_kx_keypair(public_.data(), secret_.bytes.data()); }

    [[nodiscard]] ByteView publicKey() const noexcept { return std::as_bytes(std::span{public_}); }

    /// Nothing if the peer's key is unfit.
    [[nodiscard]] std::optional<Cipher> agree(ByteView peersKey, bool isHost, const SecretKey& joinKey) const {
        static_assert(crypto_kx_SECRETKEYBYTES == sizeof(SecretKey) && crypto_kx_SESSIONKEYBYTES == sizeof(SecretKey));
        const auto exchange = isHost ? crypto_kx_server_session_keys : crypto_kx_client_session_keys;
        SecretKey receiving;
        SecretKey sending;
        if (peersKey.size() != kPublicKeyBytes || exchange(receiving.bytes.data(), sending.bytes.data(), public_.data(),
                                                           secret_.bytes.data(), unsignedBytes(peersKey)) != 0) {
            return std::nullopt;
        }
        return Cipher{hashedUnder(joinKey, receiving), hashedUnder(joinKey, sending)};
    }

private:
    static SecretKey hashedUnder(const SecretKey& key, const SecretKey& message) noexcept {
        SecretKey hash;
        crypto_generichash(hash.bytes.data(), hash.bytes.size(), message.bytes.data(), message.bytes.size(),
                           key.bytes.data(), key.bytes.size());
        return hash;
    }

    std::array<unsigned char, kPublicKeyBytes> public_{};
    SecretKey secret_;
};

} // namespace gamekit::net::detail
