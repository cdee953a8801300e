#pragma once

#include "compiler.hpp"

#include <cstddef>
#include <memory>

namespace gamekit::detail {

/// The part of std::unique_ptr that gamekit uses inside, for the reason given at Vector.
template <class T>
class Owned {
public:
    Owned() = default;
    Owned(std::nullptr_t) noexcept {}
    explicit Owned(T* object) noexcept : object_{object} {}
    Owned(Owned&& other) noexcept : object_{other.release()} {}
    template <class Derived>
    Owned(Owned<Derived>&& other) noexcept : object_{other.release()} {}
    ~Owned() { delete object_; }

    Owned& operator=(Owned&& other) noexcept {
        Owned{other.release()}.swap(*this);
        return *this;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* get() const noexcept { return object_; }
    GAMEKIT_DETAIL_INLINE T& operator*() const noexcept { return *object_; }
    GAMEKIT_DETAIL_INLINE T* operator->() const noexcept { return object_; }
    GAMEKIT_DETAIL_INLINE explicit operator bool() const noexcept { return object_ != nullptr; }
    bool operator==(std::nullptr_t) const noexcept { return object_ == nullptr; }

    [[nodiscard]] T* release() noexcept {
        T* const object = object_;
        object_ = nullptr;
        return object;
    }

    void swap(Owned& other) noexcept {
        T* const object = object_;
        object_ = other.object_;
        other.object_ = object;
    }

private:
    T* object_ = nullptr;
};

template <class T, class... Args>
[[nodiscard]] Owned<T> makeOwned(Args&&... args) {
    return Owned<T>{new T(static_cast<Args&&>(args)...)};
}

std::shared_ptr<void> shareUntyped(void* object, void (*destroy)(void*));

/// Like std::make_shared, with one kind of control block for all types: one more allocation, far less to compile.
template <class T, class... Args>
[[nodiscard]] std::shared_ptr<T> makeShared(Args&&... args) {
    T* const object = new T(static_cast<Args&&>(args)...);
    return {shareUntyped(object, [](void* shared) { delete static_cast<T*>(shared); }), object};
}

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "owned.ipp"
#endif
