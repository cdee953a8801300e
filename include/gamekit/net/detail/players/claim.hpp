#pragma once

// A rollback can give the id of a member that was born in a guessed tick to another. So an input or an order with such
// an id carries a claim: a digest of the guessed ticks up to the birth. If they really went like that, the game's
// determinism makes the member the same one. If not, the id is replaced with one that is never alive.

#include "../../../math/random.hpp"
#include "../../../values/detail/value_ids.hpp"
#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../rules.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace gamekit::net::detail {

struct Claim {
    [[nodiscard]] bool empty() const noexcept { return indices.empty(); }

    void write(WireWriter& out) const {
        out.number(indices.size());
        if (!empty()) {
            out.number(from);
            out.number(to - from);
            out.fixed(digest, 8);
        }
        for (const std::uint32_t index : indices) {
            out.number(index);
        }
    }

    /// `payloadBytes` is the most that its ids can take.
    void read(WireReader& in, std::size_t payloadBytes) {
        indices.resize(static_cast<std::size_t>(in.number((std::min)(payloadBytes / sizeof(EntityId), in.left()))));
        if (!empty()) {
            from = in.number(kMaxTick);
            to = from + in.number(kMaxTicksAhead);
            digest = in.fixed(8);
        }
        for (std::uint32_t& index : indices) {
            index = static_cast<std::uint32_t>(in.number(~std::uint32_t{0}));
        }
        std::sort(indices.begin(), indices.end());
    }

    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t digest = 0;
    std::vector<std::uint32_t> indices; // of the ids that depend on it, sorted
};

inline std::uint64_t digestOf(ByteView bytes, std::uint64_t seed) {
    std::uint64_t hash = math::Random{seed ^ bytes.size()}.next();
    for (WireReader in{bytes}; in.left() != 0;) {
        hash = math::Random{hash ^ in.fixed(in.left() < 8 ? in.left() : 8)}.next();
    }
    return hash;
}

/// Remembers how the latest ticks went, and judges claims by that. It is idle in a game that sends no ids.
class Witness {
public:
    explicit Witness(Rules& rules) : rules_{&rules} {
        for (const Payload payload : {Payload::Input, Payload::Order}) {
            const Rules::Type* const type = rules.typeOf(payload);
            holdsIds_[static_cast<std::size_t>(payload)] = type != nullptr && gamekit::detail::holdsIds(*type);
        }
        ticks_.resize(holdsIds(Payload::Input) || holdsIds(Payload::Order) ? kRemembered : 0);
    }

    [[nodiscard]] bool isNeeded() const noexcept { return !ticks_.empty(); }
    [[nodiscard]] bool holdsIds(Payload payload) const noexcept { return holdsIds_[static_cast<std::size_t>(payload)]; }

    /// `predicted` is what the tick was told, if it asked.
    void note(std::uint64_t tick, std::span<const EncodedPlayer> players, Seats predicted) {
        if (isNeeded()) {
            std::uint64_t digest = (tick << 32) ^ predicted;
            for (const EncodedPlayer& player : players) {
                digest += (player.seat * 4U) + (player.joined ? 1U : 0U) + (player.left ? 2U : 0U);
                digest = digestOf(player.orders, digestOf(player.previous, digestOf(player.input, digest)));
            }
            ticks_[static_cast<std::size_t>(tick % kRemembered)] = {tick, digest};
        }
    }

    /// Nothing if one of the ticks is not remembered.
    [[nodiscard]] std::optional<std::uint64_t> digestOver(std::uint64_t from, std::uint64_t to) const noexcept {
        std::uint64_t sum = 0;
        for (std::uint64_t tick = from; tick < to && isNeeded(); ++tick) {
            const Noted& noted = ticks_[static_cast<std::size_t>(tick % kRemembered)];
            if (noted.tick != tick) {
                return std::nullopt;
            }
            sum += noted.digest;
        }
        return sum;
    }

    /// Voids the claimed ids, unless the ticks before `now` bear the claim out.
    void judge(const Claim& claim, std::uint64_t now, Payload payload, Bytes& bytes) const {
        if (!claim.empty() && (claim.to > now || digestOver(claim.from, claim.to) != claim.digest)) {
            voidIds(payload, bytes, [&](EntityId id) {
                return std::binary_search(claim.indices.begin(), claim.indices.end(), id.index());
            });
        }
    }

    /// Asks `isLost` about each id of the World's.
    template <class IsLost>
    void voidIds(Payload payload, Bytes& bytes, IsLost isLost) const {
        using gamekit::detail::IdBits;
        void* const value = holdsIds(payload) ? rules_->decode(payload, bytes) : nullptr;
        bool changed = false;
        const auto replace = [&](EntityId id) {
            const bool lost = IdBits::tag(id) != gamekit::detail::kForeignTag && isLost(id);
            changed = changed || lost;
            return lost ? IdBits::dead(id.index(), id.generation()) : id;
        };
        if (value != nullptr) {
            static_cast<void>(gamekit::detail::remapIds(*rules_->typeOf(payload), value, replace));
        }
        if (changed) {
            rules_->encodeAgain(payload, bytes);
        }
    }

private:
    static constexpr std::size_t kRemembered = 2048;

    struct Noted {
        std::uint64_t tick = kMaxTick;
        std::uint64_t digest = 0;
    };

    Rules* rules_;
    std::array<bool, 2> holdsIds_{};
    std::vector<Noted> ticks_;
};

} // namespace gamekit::net::detail
