#pragma once

// Unlike other .ipp files, this is no part of a header-only build.

#include "build_mode.hpp"

// NOLINTBEGIN(readability-identifier-naming,misc-definitions-in-headers)
#ifndef _MSC_VER
extern "C" void GAMEKIT_DETAIL_MARK() {}
#endif

// A header-only file defines this too. An ELF linker refuses a symbol that is thread-local in only some files, and a
// Windows linker one that may be merged in only some.
extern "C" {
#if defined(__ELF__)
[[gnu::used, gnu::visibility("default")]] thread_local char gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none;
#elif defined(__MINGW32__)
[[gnu::used]] void gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none() {}
#endif
}

// With -flto=full, clang assembles all files as one.
#if defined(__ELF__) && defined(__clang__)
asm(".Lgamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none:");
#endif
// NOLINTEND(readability-identifier-naming,misc-definitions-in-headers)
