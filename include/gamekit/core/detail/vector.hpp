#pragma once

#include "compiler.hpp"

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

namespace gamekit::detail {

/// std::min, without <algorithm>, which is slow to compile.
GAMEKIT_DETAIL_INLINE constexpr std::size_t lesser(std::size_t a, std::size_t b) noexcept {
    return a < b ? a : b;
}

/// The part of std::vector that gamekit uses inside. Every file that includes gamekit instantiates dozens of these, and
/// with std::vector that took most of its compile time. Elements must not be over-aligned, nor throw when moved.
template <class T>
class Vector {
public:
    Vector() = default;
    explicit Vector(std::size_t count) : Vector{} { growTo(count); }
    Vector(const Vector& other) : Vector{} { *this = other; }
    Vector(Vector&& other) noexcept { swap(other); }
    ~Vector() {
        if (data_ != nullptr) {
            release();
        }
    }

    /// Keeps its capacity, so it allocates only to grow.
    Vector& operator=(const Vector& other) {
        if (this != &other) {
            reserve(other.size_);
            clear();
            if constexpr (std::is_trivially_copyable_v<T>) {
                copyBytes(data_, other.data_, size_ = other.size_);
            } else {
                for (; size_ < other.size_; ++size_) {
                    ::new (place(size_)) T(other.data_[size_]);
                }
            }
        }
        return *this;
    }

    Vector& operator=(Vector&& other) noexcept {
        Vector{static_cast<Vector&&>(other)}.swap(*this);
        return *this;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t size() const noexcept { return size_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool empty() const noexcept { return size_ == 0; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* data() noexcept { return data_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const T* data() const noexcept { return data_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* begin() noexcept { return data_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const T* begin() const noexcept { return data_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* end() noexcept { return data_ + size_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const T* end() const noexcept { return data_ + size_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T& back() noexcept { return data_[size_ - 1]; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const T& back() const noexcept { return data_[size_ - 1]; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T& operator[](std::size_t position) noexcept { return data_[position]; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const T& operator[](std::size_t position) const noexcept {
        return data_[position];
    }

    /// After this, growing to `count` elements can't fail. Capacity grows geometrically.
    GAMEKIT_DETAIL_HOT void reserve(std::size_t count) {
        if (count > capacity_) [[unlikely]] {
            const std::size_t grown = capacity_ + (capacity_ / 2);
            relocate(count > grown ? count : grown);
        }
    }

    GAMEKIT_DETAIL_HOT void reserveMore(std::size_t count = 1) { reserve(size_ + count); }

    GAMEKIT_DETAIL_HOT T& push_back(T item) {
        reserveMore();
        return *::new (place(size_++)) T(static_cast<T&&>(item));
    }

    void pop_back() noexcept { data_[--size_].~T(); }

    void truncate(std::size_t count) noexcept {
        if constexpr (std::is_trivially_destructible_v<T>) {
            size_ = count < size_ ? count : size_;
        } else {
            while (size_ > count) {
                data_[--size_].~T();
            }
        }
    }

    void clear() noexcept { truncate(0); }

    /// Appends value-initialised elements until there are `count`.
    GAMEKIT_DETAIL_NOINLINE void growTo(std::size_t count) {
        reserve(count);
        for (std::size_t position = size_; position < count; ++position) {
            ::new (place(position)) T();
        }
        size_ = count > size_ ? count : size_;
    }

    void resize(std::size_t count) {
        truncate(count);
        growTo(count);
    }

    GAMEKIT_DETAIL_NOINLINE void assign(std::size_t count, T item) {
        reserve(count);
        clear();
        for (std::size_t position = 0; position < count; ++position) {
            ::new (place(position)) T(item);
        }
        size_ = count;
    }

    /// Drops the elements that fail `keep`, and keeps the others in order.
    template <class Predicate>
    void keepIf(Predicate keep) {
        std::size_t kept = 0;
        for (std::size_t position = 0; position < size_; ++position) {
            if (keep(data_[position]) && kept++ != position) {
                data_[kept - 1] = static_cast<T&&>(data_[position]);
            }
        }
        truncate(kept);
    }

    void shrinkToFit() {
        if (size_ < capacity_) {
            relocate(size_);
        }
    }

    void swap(Vector& other) noexcept {
        T* const otherData = other.data_;
        const std::size_t otherSize = other.size_;
        const std::size_t otherCapacity = other.capacity_;
        other.data_ = data_;
        other.size_ = size_;
        other.capacity_ = capacity_;
        data_ = otherData;
        size_ = otherSize;
        capacity_ = otherCapacity;
    }

    bool operator==(const Vector& other) const {
        bool same = size_ == other.size_;
        for (std::size_t position = 0; same && position < size_; ++position) {
            same = data_[position] == other.data_[position];
        }
        return same;
    }

private:
    // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
    static void copyBytes(T* to, const T* from, std::size_t count) noexcept {
        if (count != 0) {
            std::memcpy(static_cast<void*>(to), static_cast<const void*>(from), count * sizeof(T));
        }
    }

    static T* allocate(std::size_t count) {
        static_assert(alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
        constexpr std::size_t most = (~std::size_t{0} / 2) / sizeof(T); // past this, `new` fails instead of wrapping
        return count != 0 ? static_cast<T*>(::operator new((count < most ? count : most) * sizeof(T))) : nullptr;
    }
    // NOLINTEND(bugprone-sizeof-expression)

    [[nodiscard]] GAMEKIT_DETAIL_INLINE void* place(std::size_t position) const noexcept {
        return static_cast<void*>(data_ + position);
    }

    GAMEKIT_DETAIL_NOINLINE void relocate(std::size_t capacity) {
        T* const moved = allocate(capacity);
        if constexpr (std::is_trivially_copyable_v<T>) {
            copyBytes(moved, data_, size_);
        } else {
            for (std::size_t position = 0; position < size_; ++position) {
                ::new (static_cast<void*>(moved + position)) T(static_cast<T&&>(data_[position]));
                data_[position].~T();
            }
        }
        ::operator delete(static_cast<void*>(data_));
        data_ = moved;
        capacity_ = capacity;
    }

    GAMEKIT_DETAIL_NOINLINE void release() noexcept {
        clear();
        ::operator delete(static_cast<void*>(data_));
    }

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace gamekit::detail
