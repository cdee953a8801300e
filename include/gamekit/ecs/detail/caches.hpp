#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"

#include <memory>

namespace gamekit::detail {

/// What the layers above keep in a World to save themselves work. They must be able to do without it at any idle
/// moment. A cache type `T` has a `static inline char cacheKey`, whose address names it.
class Caches {
public:
    template <class T>
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* find() const noexcept {
        for (const Entry& entry : entries_) {
            if (entry.key == &T::cacheKey) [[likely]] {
                return static_cast<T*>(entry.cache.get());
            }
        }
        return nullptr;
    }

    template <class T>
    T& obtain() {
        T* const known = find<T>();
        return known != nullptr ? *known
                                : *static_cast<T*>(entries_.push_back({&T::cacheKey, makeShared<T>()}).cache.get());
    }

    void clear() noexcept { entries_ = {}; }

private:
    struct Entry {
        const char* key;
        std::shared_ptr<void> cache;
    };

    Vector<Entry> entries_;
};

} // namespace gamekit::detail
