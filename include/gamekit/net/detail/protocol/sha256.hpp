#pragma once

// SHA-256, as FIPS 180-4 defines it. Sessions need it on every transport, and net.hpp needs no library.

#include "../basics.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace gamekit::net::detail {

using Sha256 = std::array<std::byte, 32>;

inline void addSha256Block(std::array<std::uint32_t, 8>& hash, ByteView block) noexcept {
    static constexpr std::array<std::uint32_t, 64> kRounds{
        0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
        0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
        0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
        0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
        0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
        0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
        0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
        0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2};
    using std::rotr;
    std::array<std::uint32_t, 64> words{};
    for (std::size_t index = 0; index < block.size(); ++index) {
        words[index / 4] = (words[index / 4] << 8) | static_cast<std::uint32_t>(block[index]);
    }
    for (std::size_t index = 16; index < words.size(); ++index) {
        const std::uint32_t older = words[index - 15];
        const std::uint32_t newer = words[index - 2];
        words[index] = words[index - 16] + (rotr(older, 7) ^ rotr(older, 18) ^ (older >> 3)) + words[index - 7] +
                       (rotr(newer, 17) ^ rotr(newer, 19) ^ (newer >> 10));
    }
    std::array<std::uint32_t, 8> state = hash;
    for (std::size_t round = 0; round < words.size(); ++round) {
        const auto [a, b, c, d, e, f, g, h] = state;
        const std::uint32_t first =
            h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRounds[round] + words[round];
        const std::uint32_t second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        state = {first + second, a, b, c, d + first, e, f, g};
    }
    for (std::size_t index = 0; index < hash.size(); ++index) {
        hash[index] += state[index];
    }
}

inline Sha256 sha256(Bytes message) {
    const std::uint64_t bits = std::uint64_t{8} * message.size();
    message.push_back(std::byte{0x80});
    message.resize((message.size() + 8 + 63) / 64 * 64);
    for (std::size_t index = 0; index < 8; ++index) {
        message[message.size() - 1 - index] = static_cast<std::byte>((bits >> (8 * index)) & 0xFF);
    }
    std::array<std::uint32_t, 8> hash{0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                      0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
    for (std::size_t start = 0; start < message.size(); start += 64) {
        addSha256Block(hash, ByteView{message}.subspan(start, 64));
    }
    Sha256 digest{};
    for (std::size_t index = 0; index < digest.size(); ++index) {
        digest[index] = static_cast<std::byte>((hash[index / 4] >> (24 - (8 * (index % 4)))) & 0xFF);
    }
    return digest;
}

} // namespace gamekit::net::detail
