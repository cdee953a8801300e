#pragma once

#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// For each page, a number that no other contents of it have had in any future of its World. So whoever keeps a copy
/// with its number can tell that the copy is still right. 0 stands for a page with nothing. Each group of pages has
/// such a number too, so that a search for changes need not read every page's.
class PageVersions {
public:
    static constexpr std::uint32_t kGroupSize = 16;
    /// What no page or group ever has.
    static constexpr std::uint64_t kUnknown = ~std::uint64_t{0};

    /// It never falls.
    [[nodiscard]] std::uint32_t groupCount() const noexcept { return static_cast<std::uint32_t>(groups_.size()); }

    [[nodiscard]] std::uint64_t operator[](std::uint32_t page) const noexcept { return pages_[page]; }
    [[nodiscard]] std::uint64_t ofGroup(std::uint32_t group) const noexcept { return groups_[group]; }

    void prepare(std::uint32_t page) {
        if (const std::size_t group = page / kGroupSize; group >= groups_.size()) {
            pages_.growTo((group + 1) * kGroupSize);
            groups_.growTo(group + 1);
        }
    }

    // These take a page that has been prepared.

    GAMEKIT_DETAIL_HOT void touch(std::uint32_t page) noexcept { touch(placesOf(page)); }

    /// The same in two steps, for hot paths that find all addresses before their first write.
    struct Places {
        std::uint64_t& page;
        std::uint64_t& group;
    };
    [[nodiscard]] GAMEKIT_DETAIL_HOT Places placesOf(std::uint32_t page) noexcept {
        return {pages_[page], groups_[page / kGroupSize]};
    }
    GAMEKIT_DETAIL_HOT void touch(Places places) noexcept { places.page = places.group = ++last_; }

    /// For a page that has just been given the contents that it had at this version.
    void revertTo(std::uint32_t page, std::uint64_t version) noexcept {
        touch(page);
        pages_[page] = version;
    }

    /// Gives a group back a version, if its pages have those that they had then.
    void revertGroupIfAlike(std::uint32_t group, std::uint64_t version, const std::uint64_t* pages) noexcept {
        if (std::memcmp(&pages_[std::size_t{group} * kGroupSize], pages, kGroupSize * sizeof *pages) == 0) {
            groups_[group] = version;
        }
    }

private:
    Vector<std::uint64_t> pages_;
    Vector<std::uint64_t> groups_;
    std::uint64_t last_ = 0;
};

} // namespace gamekit::detail
