#pragma once

#include "../../../core/detail/fail.hpp"

#include <cstddef>

namespace gamekit::detail {

/// How many members a World may have: none, once it is closed.
class Capacity {
public:
    explicit Capacity(std::size_t most) noexcept : most_{most}, limit_{most} {}

    [[nodiscard]] std::size_t most() const noexcept { return most_; }
    [[nodiscard]] bool isClosed() const noexcept { return closed_; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool admitsAfter(std::size_t members) const noexcept { return members < limit_; }

    void resize(std::size_t most) noexcept {
        most_ = most;
        limit_ = closed_ ? 0 : most;
    }

    void close() noexcept {
        closed_ = true;
        limit_ = 0;
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failFull(const Site& site) const {
        fail<CapacityExceeded>(site, {"the World's capacity of ", toText(most_),
                                      " members leaves no room; use resize, or trySpawn where that is expected"});
    }

private:
    std::size_t most_;
    std::size_t limit_;
    bool closed_ = false;
};

} // namespace gamekit::detail
