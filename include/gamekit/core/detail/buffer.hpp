#pragma once

#include "compiler.hpp"

#include <cstddef>
#include <new>
#include <utility>

namespace gamekit::detail {

template <class T>
[[nodiscard]] GAMEKIT_DETAIL_INLINE T* valuesAt(std::byte* memory) noexcept {
    return reinterpret_cast<T*>(memory);
}

/// Owns uninitialised memory of a given alignment.
class Buffer {
public:
    Buffer() = default;
    Buffer(std::size_t size, std::size_t alignment) : data_{allocate(size, alignment)}, alignment_{alignment} {}
    Buffer(Buffer&& other) noexcept : data_{std::exchange(other.data_, nullptr)}, alignment_{other.alignment_} {}
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(alignment_, other.alignment_);
        return *this;
    }
    ~Buffer() {
        if (data_ != nullptr) {
            deallocate(data_, alignment_);
        }
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::byte* data() const noexcept { return data_; }

    template <class T>
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* as() const noexcept {
        return valuesAt<T>(data_);
    }

    explicit operator bool() const noexcept { return data_ != nullptr; }

private:
    static constexpr std::size_t kOrdinaryAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

    GAMEKIT_DETAIL_NOINLINE static std::byte* allocate(std::size_t size, std::size_t alignment) {
        return static_cast<std::byte*>(
            alignment > kOrdinaryAlignment ? ::operator new(size, std::align_val_t{alignment}) : ::operator new(size));
    }

    GAMEKIT_DETAIL_NOINLINE static void deallocate(std::byte* data, std::size_t alignment) noexcept {
        if (alignment > kOrdinaryAlignment) {
            ::operator delete(data, std::align_val_t{alignment});
        } else {
            ::operator delete(data);
        }
    }

    std::byte* data_ = nullptr;
    std::size_t alignment_ = 0;
};

} // namespace gamekit::detail
