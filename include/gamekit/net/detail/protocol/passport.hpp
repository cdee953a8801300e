#pragma once

// A secret never leaves its machine. The host is shown its hash, and the log gets a hash of that for each seat. So
// every guest can check a passport once it is the host, and none can make another's.

#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"
#include "frame.hpp"
#include "sha256.hpp"

#include <algorithm>
#include <cstdint>
#include <random>
#include <string_view>
#include <utility>

namespace gamekit::net::detail {

struct Passport {
    /// With no secret it makes one up, which serves for a handover.
    static Passport of(std::string_view secret) {
        Bytes bytes;
        WireWriter out{bytes};
        out.text("gamekit passport");
        out.text(secret);
        if (secret.empty()) {
            std::random_device entropy;
            for (int word = 0; word < 4; ++word) {
                out.fixed(entropy(), 4);
            }
        }
        return {sha256(std::move(bytes)), !secret.empty()};
    }

    /// For one of the machine's players.
    [[nodiscard]] SeatKey keyFor(std::uint64_t local) const {
        Bytes bytes{proof.begin(), proof.end()};
        WireWriter{bytes}.number(local);
        const Sha256 digest = sha256(std::move(bytes));
        SeatKey key{};
        std::copy_n(digest.begin(), key.size(), key.begin());
        return key;
    }

    Sha256 proof{};
    bool hasSecret = false;
};

} // namespace gamekit::net::detail
