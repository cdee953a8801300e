#include "heap.hpp"

#include "fuse.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace {

/// Stands just before each allocation.
struct Header {
    void* block;
    std::size_t size;
};

constexpr std::align_val_t ORDINARY{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

std::size_t allocations = 0;
std::size_t bytes = 0;
std::size_t peakBytes = 0;

void* tryAllocate(std::size_t size, std::align_val_t wanted) noexcept {
    const auto alignment = static_cast<std::size_t>(wanted);
    void* const block =
        faults::fuse.blows(faults::Fault::Allocation) ? nullptr : std::malloc(sizeof(Header) + alignment + size);
    if (block == nullptr) {
        return nullptr;
    }
    // As late in the block as alignment allows, so that a sanitizer still sees overruns.
    std::byte* data = static_cast<std::byte*>(block) + sizeof(Header) + alignment;
    data -= reinterpret_cast<std::uintptr_t>(data) % alignment;
    const Header header{block, size};
    std::memcpy(data - sizeof header, &header, sizeof header);
    ++allocations;
    bytes += size;
    peakBytes = bytes > peakBytes ? bytes : peakBytes;
    return data;
}

void* allocate(std::size_t size, std::align_val_t alignment) {
    void* const data = tryAllocate(size, alignment);
    if (data == nullptr) {
        throw std::bad_alloc{};
    }
    return data;
}

void release(void* data) noexcept {
    if (data != nullptr) {
        Header header{};
        std::memcpy(&header, static_cast<std::byte*>(data) - sizeof header, sizeof header);
        bytes -= header.size;
        std::free(header.block);
    }
}

} // namespace

std::size_t heap::allocationCount() noexcept {
    return allocations;
}

std::size_t heap::liveBytes() noexcept {
    return bytes;
}

std::size_t heap::takePeakBytes() noexcept {
    return std::exchange(peakBytes, bytes);
}

// Every form is replaced: a sanitizer's own versions don't forward to the plain ones.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) {
    return allocate(size, ORDINARY);
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return tryAllocate(size, ORDINARY);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, alignment);
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
    return tryAllocate(size, alignment);
}
void operator delete(void* data) noexcept {
    release(data);
}
void operator delete(void* data, std::size_t /*size*/) noexcept {
    release(data);
}
void operator delete(void* data, const std::nothrow_t& /*tag*/) noexcept {
    release(data);
}
void operator delete(void* data, std::align_val_t /*alignment*/) noexcept {
    release(data);
}
void operator delete(void* data, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    release(data);
}
void operator delete(void* data, std::align_val_t /*alignment*/, const std::nothrow_t& /*tag*/) noexcept {
    release(data);
}
void* operator new[](std::size_t size) {
    return allocate(size, ORDINARY);
}
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return tryAllocate(size, ORDINARY);
}
void* operator new[](std::size_t size, std::align_val_t alignment) {
    return allocate(size, alignment);
}
void* operator new[](std::size_t size, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
    return tryAllocate(size, alignment);
}
void operator delete[](void* data) noexcept {
    release(data);
}
void operator delete[](void* data, std::size_t /*size*/) noexcept {
    release(data);
}
void operator delete[](void* data, const std::nothrow_t& /*tag*/) noexcept {
    release(data);
}
void operator delete[](void* data, std::align_val_t /*alignment*/) noexcept {
    release(data);
}
void operator delete[](void* data, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    release(data);
}
void operator delete[](void* data, std::align_val_t /*alignment*/, const std::nothrow_t& /*tag*/) noexcept {
    release(data);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
