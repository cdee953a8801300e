#pragma once

#include "compiler.hpp"

#include <atomic>
#include <type_traits>

namespace gamekit::detail {

/// What a call lets its caller do with a key's values.
enum class KeyAccess : bool { Read, Write };

template <class T>
inline constexpr KeyAccess kAccessTo = std::is_const_v<T> ? KeyAccess::Read : KeyAccess::Write;

/// How many groups of systems that declare their keys are running, in any World. While there are none, an object need
/// not find its World to know that it has nothing to check.
GAMEKIT_DETAIL_VISIBLE inline std::atomic<unsigned> groupsRunning{0};

} // namespace gamekit::detail
