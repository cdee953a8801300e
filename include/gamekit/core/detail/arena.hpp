#pragma once

#include "buffer.hpp"
#include "scratch.hpp"
#include "unwind.hpp"
#include "vector.hpp"

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// Holds values of any types at fixed addresses until `clear`, and then reuses the memory.
class Arena : Pinned {
public:
    Arena() = default;
    ~Arena() { clear(); }

    template <class T>
    [[nodiscard]] T* allocate(std::size_t count = 1) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
        return static_cast<T*>(allocate(sizeof(T) * count, alignof(T)));
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT void* allocate(std::size_t size, std::size_t alignment) {
        std::size_t padding = paddingFor(alignment);
        if (padding + size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
            openChunk(size + alignment);
            padding = paddingFor(alignment);
        }
        void* const place = next_ + padding;
        next_ += padding + size;
        return place;
    }

    /// After this, allocations of so many bytes in all, with their padding, can't fail.
    GAMEKIT_DETAIL_HOT void reserve(std::size_t bytes) {
        if (bytes > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
            reserveChunk(bytes + alignof(std::max_align_t));
        }
    }

    template <class T>
    T* moveIn(T& source) {
        T* const value = ::new (static_cast<void*>(allocate<T>())) T(std::move(source));
        if constexpr (!std::is_trivially_destructible_v<T>) {
            own(value, &destroyValue<T>);
        }
        return value;
    }

    /// Has `clear` destroy a value that was built here. If that can't be arranged, destroys it now.
    void own(void* value, void (*destroy)(void*) noexcept);

    /// Destroys a value early, because its command could not be recorded.
    void discard(const void* value) noexcept;

    void discard(void* const* values, std::size_t count) noexcept;

    void clear() noexcept;

private:
    struct Destructible {
        void* value;
        void (*destroy)(void*) noexcept;
    };

    struct Chunk {
        Buffer memory;
        std::size_t size;
    };

    static constexpr std::size_t kFirstChunkBytes = 1024;

    [[nodiscard]] std::size_t paddingFor(std::size_t alignment) const noexcept {
        return (0 - reinterpret_cast<std::uintptr_t>(next_)) & (alignment - 1);
    }

    void reserveChunk(std::size_t needed);

    void openChunk(std::size_t needed);

    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
    std::size_t openChunks_ = 0;
    Vector<Chunk> chunks_;
    Vector<Destructible> owned_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "arena.ipp"
#endif
