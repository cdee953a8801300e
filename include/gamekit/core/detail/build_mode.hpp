#pragma once

// Makes a program whose files disagree on how gamekit is built fail to link, with a symbol whose name says why.

#include "compiler.hpp"

#if GAMEKIT_DETAIL_EXCEPTIONS
#define GAMEKIT_DETAIL_BODIES_MARK gamekit_compiled_must_be_linked_and_built_with_exceptions_as_this_file_is
#else
#define GAMEKIT_DETAIL_BODIES_MARK gamekit_compiled_must_be_linked_and_built_without_exceptions_as_this_file_is
#endif

// NOLINTBEGIN(readability-identifier-naming,misc-definitions-in-headers)
#if defined(_MSC_VER) && defined(GAMEKIT_COMPILED)
#pragma detect_mismatch("GAMEKIT_COMPILED must be defined in every file of a program or in none", "defined")
#elif defined(_MSC_VER)
#pragma detect_mismatch("GAMEKIT_COMPILED must be defined in every file of a program or in none", "not defined")
#elif defined(__ELF__) && defined(GAMEKIT_COMPILED)
// A linker refuses a symbol that is thread-local in only some files.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] thread_local char gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none;
}
#elif defined(__ELF__)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] char gamekit_define_GAMEKIT_COMPILED_in_every_file_or_in_none;
}
#endif

#if defined(GAMEKIT_COMPILED) && defined(__GNUC__)
extern "C" const char GAMEKIT_DETAIL_BODIES_MARK;

namespace gamekit::detail {
[[gnu::used]] static const char* const kBodiesMark = &GAMEKIT_DETAIL_BODIES_MARK;
} // namespace gamekit::detail
#endif
// NOLINTEND(readability-identifier-naming,misc-definitions-in-headers)
