#pragma once

#include "../../core/detail/hash_index.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "definition_library.hpp"
#include "prefab.hpp"

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// A World's prefabs. Keeping them here leaves a Definitions read-only, so Worlds on several threads can share one.
/// Those of changed or destroyed Definitions are dropped as new ones are built.
class PrefabCache {
public:
    static inline char cacheKey = 0;
    static constexpr bool kIsForemost = true;

    PrefabCache() noexcept;
    ~PrefabCache();

    /// The prefab, if it is there and up to date.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Prefab* find(const DefinitionLibrary* library, std::string_view name,
                                                           KeyList keys) const noexcept {
        if (library == nullptr) [[unlikely]] {
            return nullptr;
        }
        const Cached* entry = shortcuts_[shortcutOf(name, keys)];
        if (entry == nullptr || !entry->prefab.matches(*library, name, keys)) [[unlikely]] {
            entry = entryOf(*library, name, keys);
        }
        return entry != nullptr && entry->prefab.isCurrent() ? &entry->prefab : nullptr;
    }

    static std::shared_ptr<const Prefab> obtain(const char* operation, WorldCore& world,
                                                const std::shared_ptr<DefinitionLibrary>& library,
                                                std::string_view name, KeyList keys);

private:
    static constexpr std::size_t kShortcuts = 64;
    static constexpr std::size_t kEntriesPerBuild = 64; // that sweeps look at, on average

    struct Cached {
        Prefab prefab;
        std::size_t hash = 0;
        std::size_t position = 0; // in entries_
        std::size_t shortcut = 0;
    };

    struct Bases;

    GAMEKIT_DETAIL_INLINE static std::size_t hashOf(const DefinitionLibrary& library, std::string_view name,
                                                    KeyList keys) noexcept {
        auto seed = reinterpret_cast<std::uintptr_t>(&library);
        for (const ComponentKeyBase* key : keys) {
            seed = (31 * seed) + reinterpret_cast<std::uintptr_t>(key);
        }
        return hashOfName(name, seed);
    }

    /// A constant for a literal name, which the hash of a library's address is not.
    GAMEKIT_DETAIL_INLINE static std::size_t shortcutOf(std::string_view name, KeyList keys) noexcept {
        return hashOfName(name, keys.size()) % kShortcuts;
    }

    [[nodiscard]] const Cached* entryOf(const DefinitionLibrary& library, std::string_view name,
                                        KeyList keys) const noexcept;

    std::shared_ptr<const Prefab> build(const char* operation, WorldCore& world, const DefinitionLibrary& library,
                                        std::string_view name, KeyList keys);

    void sweep(Vector<std::shared_ptr<Cached>>& outdated);

    void remove(std::size_t position, Vector<std::shared_ptr<Cached>>& outdated);

    const Cached* shortcuts_[kShortcuts] = {}; // the newest entry for each; index_ has them all
    Vector<std::shared_ptr<Cached>> entries_;
    HashIndex<const Cached*> index_;
    std::size_t buildsSinceSweep_ = 0;
    Owned<Bases> bases_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "prefab_cache.ipp"
#endif
