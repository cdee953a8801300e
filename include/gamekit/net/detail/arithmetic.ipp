#pragma once

#include "arithmetic.hpp"

#include "../../core/detail/compiler.hpp"

#include <array>
#include <cstddef>

namespace gamekit::net::detail {

GAMEKIT_DETAIL_BODY std::string compareArithmetic(const Arithmetic& hosts, const Arithmetic& guests) {
    static constexpr std::array<const char*, Arithmetic::QuirkCount> kQuirks{
        "is built with -ffast-math or a part of it; build both without",
        "fuses multiplications and additions; build both with -ffp-contract=off",
        "computes floats with excess precision; build both with SSE2, not x87",
        "flushes subnormal floats to zero, as linking with -ffast-math makes it do",
        "has its rounding mode set upwards",
        "has its rounding mode set downwards",
        "has its rounding mode set towards zero"};
    for (std::size_t index = 0; index < kQuirks.size(); ++index) {
        const auto quirk = static_cast<Arithmetic::Quirk>(index);
        if (hosts.has(quirk) != guests.has(quirk)) {
            const std::string side = hosts.has(quirk) ? "host " : "guest ";
            return "the float arithmetic differs: only the " + side + kQuirks[quirk];
        }
    }
    if (hosts.compiler != guests.compiler) {
        return "the float arithmetic differs: two compilers were each allowed to round as they like; build both with "
               "-ffp-contract=off and without -ffast-math";
    }
    return {};
}

} // namespace gamekit::net::detail
