#pragma once

#include "../../core/detail/vector.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace gamekit::spatial::detail {

using gamekit::detail::Vector;

/// Plain values that stay off the heap while they are few, so that searches neither allocate nor share scratch.
template <class T>
class ShortList {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    static constexpr std::size_t kInline = 64;

    ShortList() noexcept {} // NOLINT(modernize-use-equals-default): that would clear `inline_`
    ShortList(const ShortList& other) : spilled_{other.spilled_}, size_{other.size_} { copyInline(other); }
    ShortList(ShortList&& other) noexcept { *this = static_cast<ShortList&&>(other); }
    ~ShortList() = default;

    ShortList& operator=(const ShortList& other) {
        *this = ShortList{other};
        return *this;
    }

    ShortList& operator=(ShortList&& other) noexcept {
        if (this != &other) {
            spilled_ = static_cast<Vector<T>&&>(other.spilled_);
            size_ = other.size_;
            copyInline(other);
            other.size_ = 0;
        }
        return *this;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] T* data() noexcept { return spilled_.empty() ? inline_ : spilled_.data(); }
    [[nodiscard]] const T* data() const noexcept { return spilled_.empty() ? inline_ : spilled_.data(); }

    /// Where up to `count` more values may be written. `grow` then takes in those that were.
    [[nodiscard]] GAMEKIT_DETAIL_HOT T* roomFor(std::size_t count) {
        if (size_ + count > (spilled_.empty() ? kInline : spilled_.size())) [[unlikely]] {
            spill(size_ + count);
        }
        return data() + size_;
    }

    void grow(std::size_t count) noexcept { size_ += count; }

    template <class Predicate>
    void keepFrom(std::size_t first, Predicate keep) {
        T* const values = data();
        const T* const end =
            std::remove_if(values + first, values + size_, [&](const T& value) { return !keep(value); });
        size_ = static_cast<std::size_t>(end - values);
    }

private:
    void copyInline(const ShortList& other) noexcept {
        std::memcpy(inline_, other.inline_, spilled_.empty() ? size_ * sizeof(T) : 0);
    }

    GAMEKIT_DETAIL_NOINLINE void spill(std::size_t count) {
        Vector<T> larger(2 * count);
        std::memcpy(larger.data(), data(), size_ * sizeof(T));
        spilled_.swap(larger);
    }

    Vector<T> spilled_;
    std::size_t size_ = 0;
    union {
        T inline_[kInline]; // NOLINT(readability-identifier-naming): private, though the union's own member
    };
};

} // namespace gamekit::spatial::detail
