#pragma once

#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// For each block, a number that no other contents of it have had in any future of its World. So whoever keeps a copy
/// with its number can tell that the copy is still right. 0 stands for a block with nothing.
class BlockVersions {
public:
    /// They are compared this many at a time.
    static constexpr std::uint32_t kGroupSize = 16;
    /// What no block ever has.
    static constexpr std::uint64_t kUnknown = ~std::uint64_t{0};

    /// It never falls.
    [[nodiscard]] std::uint32_t groupCount() const noexcept {
        return static_cast<std::uint32_t>(numbers_.size() / kGroupSize);
    }

    [[nodiscard]] std::uint64_t operator[](std::uint32_t block) const noexcept { return numbers_[block]; }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isGroup(std::uint32_t group, const std::uint64_t* numbers) const noexcept {
        return std::memcmp(&numbers_[std::size_t{group} * kGroupSize], numbers, kGroupSize * sizeof *numbers) == 0;
    }

    void prepare(std::uint32_t block) { numbers_.growTo((std::size_t{block / kGroupSize} + 1) * kGroupSize); }

    // These take a block that has been prepared.

    GAMEKIT_DETAIL_HOT void touch(std::uint32_t block) noexcept { numbers_[block] = ++last_; }

    /// The same in two steps, for hot paths: a load may have to wait until the addresses of earlier writes are known.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint64_t& placeOf(std::uint32_t block) noexcept { return numbers_[block]; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint64_t next() noexcept { return ++last_; }

    /// For a block that has just been given the contents that it had at this version.
    void revertTo(std::uint32_t block, std::uint64_t version) noexcept { numbers_[block] = version; }

private:
    Vector<std::uint64_t> numbers_;
    std::uint64_t last_ = 0;
};

} // namespace gamekit::detail
