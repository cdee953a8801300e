#pragma once

#include <cstdint>

// Every compiler extension that gamekit uses, each with a plain fallback.

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define GAMEKIT_DETAIL_EXCEPTIONS 1
#else
#define GAMEKIT_DETAIL_EXCEPTIONS 0
#endif

// COLD is for failures alone: g++ optimises for size all code that must pass through such a call, a game's too.
#if defined(__GNUC__)
#define GAMEKIT_DETAIL_COLD [[gnu::cold, gnu::noinline]]
#define GAMEKIT_DETAIL_NOINLINE [[gnu::noinline]]
#define GAMEKIT_DETAIL_INLINE [[gnu::always_inline]] inline
#elif defined(_MSC_VER)
#define GAMEKIT_DETAIL_COLD __declspec(noinline)
#define GAMEKIT_DETAIL_NOINLINE __declspec(noinline)
#define GAMEKIT_DETAIL_INLINE __forceinline
#else
#define GAMEKIT_DETAIL_COLD
#define GAMEKIT_DETAIL_NOINLINE
#define GAMEKIT_DETAIL_INLINE inline
#endif

// INLINE holds in every build, for what a query's loop needs. HOT holds only when optimising: inlining all of those
// functions would add an eighth to the time of an unoptimised build.
#if defined(__OPTIMIZE__) || defined(_MSC_VER)
#define GAMEKIT_DETAIL_HOT GAMEKIT_DETAIL_INLINE
#else
#define GAMEKIT_DETAIL_HOT inline
#endif

// Marks a body in a .ipp file. Its header includes that file, unless gamekit is compiled once: see compiled.hpp.
#ifdef GAMEKIT_COMPILED
#define GAMEKIT_DETAIL_BODY
#else
#define GAMEKIT_DETAIL_BODY inline
#endif

// Unless g++ unrolls a short loop, its speed depends on whether it happens to cross a cache line. clang needs no hint.
#if defined(__GNUC__) && !defined(__clang__)
#define GAMEKIT_DETAIL_UNROLLED _Pragma("GCC unroll 4")
#else
#define GAMEKIT_DETAIL_UNROLLED
#endif

// A PURE function writes nothing, so a loop that may call it can keep what it has loaded.
#if defined(__GNUC__)
#define GAMEKIT_DETAIL_PURE [[gnu::pure]]
#else
#define GAMEKIT_DETAIL_PURE
#endif

// Error types and handlers must be one thing in a program, even where a plugin hides its symbols.
#if defined(__GNUC__) && !defined(_WIN32)
#define GAMEKIT_DETAIL_VISIBLE [[gnu::visibility("default")]]
#else
#define GAMEKIT_DETAIL_VISIBLE
#endif

#if defined(__has_builtin) && !defined(__clang__)
#if __has_builtin(__builtin_clear_padding)
#define GAMEKIT_DETAIL_KNOWS_PADDING 1
#endif
#endif

// Compilers don't find x86's multiplication of every other lane by themselves.
#if defined(__x86_64__) && defined(__has_builtin)
#if __has_builtin(__builtin_ia32_pmuludq128)
#define GAMEKIT_DETAIL_SSE2_LANES 1
#endif
#endif

namespace gamekit::detail {

/// Starts to fetch memory that will soon be needed. Any address will do, null too.
GAMEKIT_DETAIL_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

/// About where the caller is on its stack, which grows downwards.
GAMEKIT_DETAIL_INLINE std::uintptr_t stackPosition() noexcept {
#if defined(__GNUC__)
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); // a sanitizer may put locals elsewhere
#else
    const char local = 0;
    return reinterpret_cast<std::uintptr_t>(&local);
#endif
}

} // namespace gamekit::detail
