#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"

#include <memory>

namespace gamekit::detail {

template <class T>
concept Foremost = T::kIsForemost;

/// What the layers above keep in a World to save themselves work. They must be able to do without it at any idle
/// moment. A cache type `T` has a `static inline char cacheKey`, whose address names it. One type, which says
/// `kIsForemost`, is found without a search.
class Caches {
public:
    template <class T>
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* find() const noexcept {
        if constexpr (Foremost<T>) {
            return static_cast<T*>(foremost_);
        }
        for (const Entry& entry : entries_) {
            if (entry.key == &T::cacheKey) [[likely]] {
                return static_cast<T*>(entry.cache.get());
            }
        }
        return nullptr;
    }

    template <class T>
    T& obtain() {
        if (T* const known = find<T>()) {
            return *known;
        }
        void* const made = entries_.push_back({&T::cacheKey, makeShared<T>()}).cache.get();
        foremost_ = Foremost<T> ? made : foremost_;
        return *static_cast<T*>(made);
    }

    void clear() noexcept {
        foremost_ = nullptr;
        entries_ = {};
    }

private:
    struct Entry {
        const char* key;
        std::shared_ptr<void> cache;
    };

    Vector<Entry> entries_;
    void* foremost_ = nullptr;
};

} // namespace gamekit::detail
