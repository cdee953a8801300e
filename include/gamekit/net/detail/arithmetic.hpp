#pragma once

// How a build rounds floats. Peers that round differently drift apart, so a host refuses a guest that differs from it.

#include "../../wire/wire_reader.hpp"
#include "../../wire/wire_writer.hpp"
#include "../limits.hpp"

#include <cfloat>
#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::net::detail {

struct Arithmetic {
    enum Quirk : std::uint8_t { Rearranges, Fuses, Widens, Flushes, RoundsUp, RoundsDown, RoundsInwards, QuirkCount };

    void write(WireWriter& out) const {
        out.number(quirks);
        out.text(compiler);
    }

    static Arithmetic read(WireReader& in) { return {in.number((1U << QuirkCount) - 1), in.text(kMaxTextBytes)}; }

    void note(Quirk quirk, bool seen) noexcept { quirks |= (seen ? 1U : 0U) << quirk; }
    [[nodiscard]] bool has(Quirk quirk) const noexcept { return ((quirks >> quirk) & 1) != 0; }

    std::uint64_t quirks = 0;
    std::string_view compiler;
};

/// Tries the arithmetic of the calling thread, as the file that instantiates this compiles it. It is a template of the
/// game's type for that reason alone, and so must call nothing that computes.
template <class GamesType>
Arithmetic probeArithmetic() noexcept {
    using enum Arithmetic::Quirk;
    const auto hidden = [](auto value) { // from the optimiser
        const volatile auto stored = value;
        return stored;
    };
    const float one = hidden(1.0F);
    const float nearOne = hidden(1.0F + 0x1p-12F);
    const float tiny = hidden(0x1p-30F);
    const float least = hidden(FLT_MIN);
    Arithmetic found;

    // Each result is stored before it is compared, which rounds it to a float.
    const float above = hidden(one + tiny);
    const float below = hidden(one - tiny);
    const float negative = hidden(-one - tiny);
    found.note(RoundsUp, above > one);
    found.note(RoundsDown, negative < -one);
    found.note(RoundsInwards, below < one && negative == -one);
    found.note(Flushes, hidden(hidden(least * 0.5F) * 0x1p24F) == 0);

    const float square = hidden(hidden(nearOne) * hidden(nearOne));
    found.note(Fuses, FLT_EVAL_METHOD == 0 && hidden((nearOne * nearOne) - square) != 0);
    found.note(Widens, FLT_EVAL_METHOD != 0);

    const float addend = hidden(one);
    const float dividend = hidden(5.0F);
    const bool regrouped = hidden((tiny + addend) - addend) != hidden(above - hidden(one));
    const bool reciprocal = hidden(dividend / 3.0F) != hidden(hidden(5.0F) / hidden(3.0F));
    found.note(Rearranges, FLT_EVAL_METHOD == 0 && (regrouped || reciprocal));
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||  \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
    found.note(Rearranges, true);
#endif

    // Where a compiler takes those liberties is its own choice, so only its own builds can be expected to agree.
    if (found.has(Fuses) || found.has(Rearranges) || found.has(Widens)) {
#ifdef __VERSION__
        found.compiler = __VERSION__;
#else
        found.compiler = "MSVC";
#endif
    }
    return found;
}

/// What differs, or "".
std::string compareArithmetic(const Arithmetic& hosts, const Arithmetic& guests);

} // namespace gamekit::net::detail

#ifndef GAMEKIT_COMPILED
#include "arithmetic.ipp"
#endif
