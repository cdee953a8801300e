#pragma once

// Makes a program whose files disagree on how gamekit is built fail to link, with a symbol whose name says why.
// build_mode.ipp has the other halves.

#include "compiler.hpp"

#if defined(_GLIBCXX_DEBUG) && GAMEKIT_DETAIL_EXCEPTIONS
#define GAMEKIT_DETAIL_MARK gamekit_compiled_must_be_linked_and_built_with_exceptions_and_GLIBCXX_DEBUG_as_this_file_is
#elif defined(_GLIBCXX_DEBUG)
#define GAMEKIT_DETAIL_MARK                                                                                            \
    gamekit_compiled_must_be_linked_and_built_with_GLIBCXX_DEBUG_and_no_exceptions_as_this_file_is
#elif GAMEKIT_DETAIL_EXCEPTIONS
#define GAMEKIT_DETAIL_MARK gamekit_compiled_must_be_linked_and_built_with_exceptions_as_this_file_is
#else
#define GAMEKIT_DETAIL_MARK gamekit_compiled_must_be_linked_and_built_without_exceptions_as_this_file_is
#endif

// NOLINTBEGIN(readability-identifier-naming,misc-definitions-in-headers)
#if defined(_MSC_VER) && defined(GAMEKIT_COMPILED)
#pragma detect_mismatch("GAMEKIT_COMPILED must be defined in every file of a program or in none", "defined")
#elif defined(_MSC_VER)
#pragma detect_mismatch("GAMEKIT_COMPILED must be defined in every file of a program or in none", "not defined")

#elif defined(GAMEKIT_COMPILED)
// A function, because AddressSanitizer refuses a variable that a plugin defines too.
extern "C" void GAMEKIT_DETAIL_MARK();

namespace gamekit::detail {
#ifdef __MINGW32__ // its linker can't retain, but never collects this section
[[gnu::used, gnu::section(".xdata$gamekit")]] static void (*const kMark)() = &GAMEKIT_DETAIL_MARK;
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes" // not every target can retain
[[gnu::used, gnu::retain]] static void (*const kMark)() = &GAMEKIT_DETAIL_MARK;
#pragma GCC diagnostic pop
#endif
} // namespace gamekit::detail

#elif defined(__ELF__) && defined(__clang__)
// In assembly, or clang's link-time optimiser would settle the clash before the linker saw it.
asm(R"(.ifndef .Lgamekit_header_only
.set .Lgamekit_header_only, 1
.pushsection .bss
.weak gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none
.type gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none, %object
gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none:
.Lgamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none: .zero 1
.popsection
.endif)");
#elif defined(__ELF__)
extern "C" {
[[gnu::weak, gnu::used, gnu::visibility("default")]] char gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none;
}
#elif defined(__MINGW32__)
extern "C" {
[[gnu::used]] inline void gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none() {}
}
#endif
// NOLINTEND(readability-identifier-naming,misc-definitions-in-headers)
