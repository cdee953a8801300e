#include "live_bytes.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

constexpr std::align_val_t DEFAULT_ALIGNMENT{alignof(std::max_align_t)};

std::size_t live = 0;

/// Each block follows a header that holds its size and keeps it aligned.
std::size_t headerSize(std::align_val_t alignment) {
    return static_cast<std::size_t>((std::max)(alignment, DEFAULT_ALIGNMENT));
}

} // namespace

std::size_t bench::liveBytes() {
    return live;
}

// The standard library's array and nothrow forms call these.
void* operator new(std::size_t size, std::align_val_t alignment) {
    const std::size_t header = headerSize(alignment);
    auto* start = static_cast<std::byte*>(std::aligned_alloc(header, ((size / header) + 2) * header));
    if (start == nullptr) {
        throw std::bad_alloc{};
    }
    std::memcpy(start, &size, sizeof size);
    live += size;
    return start + header;
}

void operator delete(void* block, std::align_val_t alignment) noexcept {
    if (block != nullptr) {
        std::byte* start = static_cast<std::byte*>(block) - headerSize(alignment);
        std::size_t size = 0;
        std::memcpy(&size, start, sizeof size);
        live -= size;
        std::free(start);
    }
}

void* operator new(std::size_t size) {
    return operator new(size, DEFAULT_ALIGNMENT);
}

void operator delete(void* block) noexcept {
    operator delete(block, DEFAULT_ALIGNMENT);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block, DEFAULT_ALIGNMENT);
}

void operator delete(void* block, std::size_t /*size*/, std::align_val_t alignment) noexcept {
    operator delete(block, alignment);
}
