#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "value_type.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Numbered cells for values, in chunks that never move. A free cell holds the number of the next free one.
class ValuePool {
public:
    explicit ValuePool(const ValueType& type) noexcept;

    [[nodiscard]] std::byte* at(std::uint32_t cell) const noexcept {
        return chunks_[cell >> chunkShift_].data() + ((cell & (chunkCells() - 1)) * stride_);
    }

    /// After this, `count` calls of `take` can't fail.
    void reserve(std::size_t count);

    std::uint32_t take() noexcept;

    void giveBack(std::uint32_t cell) noexcept;

    /// Frees the chunks that hold no value.
    void shrinkToFit();

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return (chunks_.capacity() * sizeof(Buffer)) + (chunkCount_ * stride_ * chunkCells());
    }

private:
    static constexpr std::size_t kChunkBytes = 4096;

    [[nodiscard]] std::uint32_t chunkCells() const noexcept { return 1U << chunkShift_; }

    void addChunk();

    Vector<Buffer> chunks_;
    std::size_t stride_;
    std::size_t alignment_;
    std::size_t chunkCount_ = 0; // without the missing ones
    std::size_t freeCount_ = 0;
    std::uint32_t chunkShift_ = 0;
    std::uint32_t firstFree_ = 0;
    std::uint32_t firstGap_ = 0; // no chunk before this one is missing
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "value_pool.ipp"
#endif
