#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/entity_id.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// How many structs and containers may lie around a part of a value. Only a type that holds itself can come near it.
/// At this depth, an unoptimised walk still fits the 512 KiB of stack that some systems give a thread.
inline constexpr std::size_t kMaxValueDepth = 512;

/// What a walk over a value knows of its circumstances.
struct ValueWalk {
    [[nodiscard]] constexpr bool isForeign(EntityId id) const noexcept {
        return tag != 0 && IdBits::tag(id) != 0 && IdBits::tag(id) != tag;
    }

    /// Each level of a walk calls this, which bounds the stack that it needs.
    void requireDepth(std::size_t depth) const {
        if (depth > kMaxValueDepth) [[unlikely]] {
            fail<CapacityExceeded>(site, {"the value nests structs and containers deeper than the limit of ",
                                          toText(kMaxValueDepth), "; keep its nodes in one list, and link by index"});
        }
    }

    Site site = {"gamekit"};
    std::uint32_t tag = 0; ///< Of the World that holds the value. With 0, no id is foreign.
    bool byBits = false;   ///< Tells NaNs apart, and the tags of ids.
};

} // namespace gamekit::detail
