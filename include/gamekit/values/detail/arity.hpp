#pragma once

// What C++ can only write out for each number of members: that many empty braces, and that many bindings.

#include <cstddef>

namespace gamekit::detail {

inline constexpr std::size_t kMostBoundMembers = 64;

template <std::size_t Count>
struct Arity {
    static_assert(Count == 0);

    /// Whether an aggregate takes `Count` empty braces, and then these. Braces never spill into an array's elements.
    template <class T, class... Next>
    static constexpr bool kTakes = requires { T{Next{}...}; };
};

// clang-format off
#define GAMEKIT_DETAIL_ONES1(F, tens) F(tens##0)
#define GAMEKIT_DETAIL_ONES2(F, tens) GAMEKIT_DETAIL_ONES1(F, tens), F(tens##1)
#define GAMEKIT_DETAIL_ONES3(F, tens) GAMEKIT_DETAIL_ONES2(F, tens), F(tens##2)
#define GAMEKIT_DETAIL_ONES4(F, tens) GAMEKIT_DETAIL_ONES3(F, tens), F(tens##3)
#define GAMEKIT_DETAIL_ONES5(F, tens) GAMEKIT_DETAIL_ONES4(F, tens), F(tens##4)
#define GAMEKIT_DETAIL_ONES6(F, tens) GAMEKIT_DETAIL_ONES5(F, tens), F(tens##5)
#define GAMEKIT_DETAIL_ONES7(F, tens) GAMEKIT_DETAIL_ONES6(F, tens), F(tens##6)
#define GAMEKIT_DETAIL_ONES8(F, tens) GAMEKIT_DETAIL_ONES7(F, tens), F(tens##7)
#define GAMEKIT_DETAIL_EIGHTS0(F)
#define GAMEKIT_DETAIL_EIGHTS1(F) GAMEKIT_DETAIL_EIGHTS0(F) GAMEKIT_DETAIL_ONES8(F, a),
#define GAMEKIT_DETAIL_EIGHTS2(F) GAMEKIT_DETAIL_EIGHTS1(F) GAMEKIT_DETAIL_ONES8(F, b),
#define GAMEKIT_DETAIL_EIGHTS3(F) GAMEKIT_DETAIL_EIGHTS2(F) GAMEKIT_DETAIL_ONES8(F, c),
#define GAMEKIT_DETAIL_EIGHTS4(F) GAMEKIT_DETAIL_EIGHTS3(F) GAMEKIT_DETAIL_ONES8(F, d),
#define GAMEKIT_DETAIL_EIGHTS5(F) GAMEKIT_DETAIL_EIGHTS4(F) GAMEKIT_DETAIL_ONES8(F, e),
#define GAMEKIT_DETAIL_EIGHTS6(F) GAMEKIT_DETAIL_EIGHTS5(F) GAMEKIT_DETAIL_ONES8(F, f),
#define GAMEKIT_DETAIL_EIGHTS7(F) GAMEKIT_DETAIL_EIGHTS6(F) GAMEKIT_DETAIL_ONES8(F, g),
#define GAMEKIT_DETAIL_NAME(name) name
#define GAMEKIT_DETAIL_BRACES(name) {}
#define GAMEKIT_DETAIL_LIST(F, eights, ones) GAMEKIT_DETAIL_EIGHTS##eights(F) GAMEKIT_DETAIL_ONES##ones(F, z)

#define GAMEKIT_DETAIL_ARITY(eights, ones)                                                                             \
    template <>                                                                                                        \
    struct Arity<(8 * (eights)) + (ones)> {                                                                            \
        template <class T, class... Next>                                                                              \
        static constexpr bool kTakes =                                                                                 \
            requires { T{GAMEKIT_DETAIL_LIST(GAMEKIT_DETAIL_BRACES, eights, ones), Next{}...}; };                      \
                                                                                                                       \
        template <class Use, class T>                                                                                  \
        static constexpr auto bindOrElseWriteFieldsForThisType(const T& whole) noexcept {                              \
            const auto& [GAMEKIT_DETAIL_LIST(GAMEKIT_DETAIL_NAME, eights, ones)] = whole;                              \
            return Use::of(GAMEKIT_DETAIL_LIST(GAMEKIT_DETAIL_NAME, eights, ones));                                    \
        }                                                                                                              \
    };

#define GAMEKIT_DETAIL_ARITIES(eights)                                                                                 \
    GAMEKIT_DETAIL_ARITY(eights, 1) GAMEKIT_DETAIL_ARITY(eights, 2) GAMEKIT_DETAIL_ARITY(eights, 3)                    \
    GAMEKIT_DETAIL_ARITY(eights, 4) GAMEKIT_DETAIL_ARITY(eights, 5) GAMEKIT_DETAIL_ARITY(eights, 6)                    \
    GAMEKIT_DETAIL_ARITY(eights, 7) GAMEKIT_DETAIL_ARITY(eights, 8)

GAMEKIT_DETAIL_ARITIES(0) GAMEKIT_DETAIL_ARITIES(1) GAMEKIT_DETAIL_ARITIES(2) GAMEKIT_DETAIL_ARITIES(3)
GAMEKIT_DETAIL_ARITIES(4) GAMEKIT_DETAIL_ARITIES(5) GAMEKIT_DETAIL_ARITIES(6) GAMEKIT_DETAIL_ARITIES(7)
// clang-format on

#undef GAMEKIT_DETAIL_ONES1
#undef GAMEKIT_DETAIL_ONES2
#undef GAMEKIT_DETAIL_ONES3
#undef GAMEKIT_DETAIL_ONES4
#undef GAMEKIT_DETAIL_ONES5
#undef GAMEKIT_DETAIL_ONES6
#undef GAMEKIT_DETAIL_ONES7
#undef GAMEKIT_DETAIL_ONES8
#undef GAMEKIT_DETAIL_EIGHTS0
#undef GAMEKIT_DETAIL_EIGHTS1
#undef GAMEKIT_DETAIL_EIGHTS2
#undef GAMEKIT_DETAIL_EIGHTS3
#undef GAMEKIT_DETAIL_EIGHTS4
#undef GAMEKIT_DETAIL_EIGHTS5
#undef GAMEKIT_DETAIL_EIGHTS6
#undef GAMEKIT_DETAIL_EIGHTS7
#undef GAMEKIT_DETAIL_NAME
#undef GAMEKIT_DETAIL_BRACES
#undef GAMEKIT_DETAIL_LIST
#undef GAMEKIT_DETAIL_ARITY
#undef GAMEKIT_DETAIL_ARITIES

} // namespace gamekit::detail
