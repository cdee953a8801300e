#pragma once

#include "unwind.hpp"

#include <cstddef>
#include <new>

namespace gamekit::detail {

template <class T>
void destroyValue(void* value) noexcept {
    static_cast<T*>(value)->~T();
}

/// Room for one temporary value. A large or over-aligned one goes on the heap, so the stack that it takes is fixed.
class Scratch : Pinned {
public:
    Scratch() noexcept {} // NOLINT(modernize-use-equals-default): leaves the bytes unwritten
    ~Scratch() {
        if (destroy_ != nullptr) {
            destroy_(place_);
        }
        if (place_ != small_) {
            ::operator delete(place_, std::align_val_t{alignment_});
        }
    }

    [[nodiscard]] void* get() const noexcept { return place_; }

    /// Call this once.
    void* reserve(std::size_t size, std::size_t alignment) {
        if (size > sizeof small_ || alignment > alignment_) {
            alignment_ = alignment > alignment_ ? alignment : alignment_;
            place_ = ::operator new(size, std::align_val_t{alignment_});
        }
        return place_;
    }

    /// Takes charge of the value that has been built in the room.
    void own(void (*destroy)(void* value) noexcept) noexcept { destroy_ = destroy; }

    template <class T>
    T& makeDefault() {
        T* const value = ::new (reserve(sizeof(T), alignof(T))) T();
        own(&destroyValue<T>);
        return *value;
    }

private:
    alignas(std::max_align_t) std::byte small_[128];
    void* place_ = small_;
    std::size_t alignment_ = alignof(std::max_align_t);
    void (*destroy_)(void* value) noexcept = nullptr;
};

} // namespace gamekit::detail
