#pragma once

#include <cstdint>

namespace gamekit::detail {

/// Stands for std::thread::id, whose header would add a tenth to the time of each file of a game. Zero is no thread.
enum class ThreadId : std::uint64_t {};

ThreadId thisThread() noexcept;

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "thread_id.ipp"
#endif
