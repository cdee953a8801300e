#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/keys.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// What a query asks of a member besides the components that it visits.
class QueryFilter {
public:
    static constexpr std::size_t kMaxKeys = 8; // left out, and as many wanted

    void exclude(const KeyBase& key) {
        if (excludedCount_ == kMaxKeys) {
            fail<CapacityExceeded>({"Query::without", &key},
                                   "a query can leave out at most 8 keys; test the others with optional");
        }
        excluded_[excludedCount_++] = &key;
    }

    /// Wants a key, or else one of those that follow it up to one that `endsChoice`.
    void want(const char* operation, const KeyBase& key, bool endsChoice) {
        if (wantedCount_ == kMaxKeys) {
            fail<CapacityExceeded>({operation, &key}, "`with` and `anyOf` take at most 8 keys in all; pass the others "
                                                      "to query or optional");
        }
        choiceEnds_ = static_cast<std::uint8_t>(choiceEnds_ | (endsChoice ? 1U << wantedCount_ : 0U));
        wanted_[wantedCount_++] = &key;
    }

    void excludeInactive() noexcept { activeOnly_ = true; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isEmpty() const noexcept {
        return excludedCount_ == 0 && wantedCount_ == 0 && !activeOnly_;
    }

private:
    friend class Conditions;

    const KeyBase* excluded_[kMaxKeys] = {};
    const KeyBase* wanted_[kMaxKeys] = {};
    std::uint8_t excludedCount_ = 0;
    std::uint8_t wantedCount_ = 0;
    std::uint8_t choiceEnds_ = 0; // a bit for each wanted key
    bool activeOnly_ = false;
};

} // namespace gamekit::detail
