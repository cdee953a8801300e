#pragma once

#include "../../../entity/detail/part_identity.hpp"

#include <cstddef>

namespace gamekit::detail {

/// The kinds of parts that a World's objects have ever held. If a Schema ignores them all, it need visit no object.
/// It is filled where nothing may fail, so it has a fixed size, and past that says that there may be any.
class PartCensus {
public:
    void add(PartIdentity identity) noexcept {
        if (!areAll([&](PartIdentity known) { return known != identity; })) {
            return;
        }
        kinds_[count_++] = identity;
    }

    /// False if some kind fails the test, or is not known.
    template <class Predicate>
    [[nodiscard]] bool areAll(Predicate passes) const {
        bool all = count_ != kMost;
        for (std::size_t number = 0; all && number < count_; ++number) {
            all = passes(kinds_[number]);
        }
        return all;
    }

private:
    static constexpr std::size_t kMost = 32;

    PartIdentity kinds_[kMost] = {};
    std::size_t count_ = 0;
};

} // namespace gamekit::detail
