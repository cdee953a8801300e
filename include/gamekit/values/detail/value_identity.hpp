#pragma once

#include "../../core/detail/fail.hpp"
#include "flat_layout.hpp"
#include "type_description.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace gamekit::detail {

/// Not a constant expression if `T` has padding, whose bytes are indeterminate after a bit_cast.
template <class T>
constexpr bool keepsAllBytes() noexcept {
    struct Bytes {
        unsigned char bytes[sizeof(T)];
    };
    // Every compiler has the builtin, while Emscripten's library lacks std::bit_cast.
    const auto kept = __builtin_bit_cast(Bytes, __builtin_bit_cast(T, Bytes{}));
    unsigned any = 0;
    for (const unsigned char byte : kept.bytes) {
        any |= byte;
    }
    return any == 0;
}

/// Plain data that is known to have no padding, so that its bytes can stand in for a description. The standard trait
/// turns floats down, and the second test pointers and unions.
template <class T>
concept Unpadded = std::is_trivially_copyable_v<T> &&
                   (std::has_unique_object_representations_v<T> ||
                    (sizeof(T) <= 4096 && requires { typename std::enable_if_t<keepsAllBytes<T>()>; }));

/// Tells whether two values of one type are the same to the bit, padding and transient members aside.
class ValueIdentity {
public:
    ValueIdentity(const TypeDescription& type, const Site& site);

    [[nodiscard]] bool countsEveryByte() const noexcept { return layout_.isGapless(); }

    [[nodiscard]] bool same(const void* a, const void* b) const;

private:
    const TypeDescription* type_;
    FlatLayout layout_;
    ValueWalk walk_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "value_identity.ipp"
#endif
