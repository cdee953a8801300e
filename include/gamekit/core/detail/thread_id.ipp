#pragma once

#include "thread_id.hpp"

#include "compiler.hpp"

#include <cstring>
#include <thread>

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY ThreadId thisThread() noexcept {
    const std::thread::id id = std::this_thread::get_id();
    static_assert(sizeof id <= sizeof(ThreadId));
    ThreadId bits{};
    std::memcpy(&bits, &id, sizeof id);
    return bits;
}

} // namespace gamekit::detail
