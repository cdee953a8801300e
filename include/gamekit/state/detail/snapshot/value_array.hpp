#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../ecs/detail/stores/copyable_type.hpp"

#include <cstddef>
#include <cstring>
#include <utility>

namespace gamekit::detail {

/// Copies of values of one type, in memory that is kept for the next use.
class ValueArray {
public:
    ValueArray() = default;

    ValueArray(const ValueArray& other) : ValueArray{} {
        if (other.type_ != nullptr) {
            reset(*other.type_, other.size_);
            append(other.at(0), other.size_);
        }
    }

    ValueArray(ValueArray&& other) noexcept { swap(other); }

    ValueArray& operator=(ValueArray other) noexcept {
        swap(other);
        return *this;
    }

    ~ValueArray() { clear(); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::byte* at(std::size_t position) const noexcept {
        return memory_.data() + (position * type_->size);
    }

    /// Empties the array and makes room for `count` values.
    void reset(const CopyableType& type, std::size_t count) {
        clear();
        if (const std::size_t bytes = count * type.size; bytes > bytes_ || type.alignment > alignment_) {
            const std::size_t roomy = bytes_ == 0 ? bytes : bytes + (bytes / 4);
            memory_ = Buffer{roomy, type.alignment};
            bytes_ = roomy;
            alignment_ = type.alignment;
        }
        type_ = &type;
    }

    /// Copies `count` adjacent values into the room that `reset` made.
    void append(const void* values, std::size_t count = 1) {
        if (!type_->plain) {
            for (std::size_t offset = 0; offset < count; ++offset, ++size_) {
                type_->copyConstruct(at(size_), static_cast<const std::byte*>(values) + (offset * type_->size));
            }
        } else if (count != 0) {
            std::memcpy(at(size_), values, count * type_->size);
            size_ += count;
        }
    }

    /// Copies plain data to a position that is not before the end, in the room that `reset` made.
    void copyTo(std::size_t position, const void* values, std::size_t count) noexcept {
        std::memcpy(at(position), values, count * type_->size);
        size_ = position + count;
    }

    /// Builds one more value in the room that `reset` made.
    void* emplace(void (*construct)(void* place)) {
        construct(at(size_));
        return at(size_++);
    }

    void clear() noexcept {
        while (size_ != 0 && !type_->plain) {
            type_->destroy(at(--size_));
        }
        size_ = 0;
    }

private:
    void swap(ValueArray& other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(type_, other.type_);
        std::swap(size_, other.size_);
        std::swap(bytes_, other.bytes_);
        std::swap(alignment_, other.alignment_);
    }

    Buffer memory_;
    const CopyableType* type_ = nullptr;
    std::size_t size_ = 0;
    std::size_t bytes_ = 0;
    std::size_t alignment_ = 0;
};

} // namespace gamekit::detail
