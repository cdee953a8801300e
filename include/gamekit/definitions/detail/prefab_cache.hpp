#pragma once

#include "../../core/detail/hash_index.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "definition_library.hpp"
#include "flattener.hpp"
#include "prefab.hpp"
#include "prefab_builder.hpp"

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
                                                std::string_view name, KeyList keys) {
        if (!library) {
            fail<MissingRegistration>({operation}, {DefinitionLibrary::whyUnknown(name, {})});
        }
        PrefabCache& cache = world.caches.obtain<PrefabCache>();
        const Cached* entry = cache.entryOf(*library, name, keys);
        if (entry != nullptr && entry->prefab.isCurrent()) [[likely]] {
            return {cache.entries_[entry->position], &entry->prefab};
        }
        return cache.build(operation, world, *library, name, keys);
    }

private:
    static constexpr std::size_t kShortcuts = 64;
    static constexpr std::size_t kEntriesPerBuild = 64; // that sweeps look at, on average

    struct Cached {
        Prefab prefab;
        std::size_t hash = 0;
        std::size_t position = 0; // in entries_
        std::size_t shortcut = 0;
    };

    /// What was worked out about the chains of bases of the library that was used last.
    struct Bases {
        std::shared_ptr<const Revision> source;
        std::uint64_t revision;
        Flattener flattener;
    };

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

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE const Cached* entryOf(const DefinitionLibrary& library, std::string_view name,
                                                                KeyList keys) const noexcept {
        return index_.find(hashOf(library, name, keys),
                           [&](const Cached* entry) { return entry->prefab.matches(library, name, keys); });
    }

    GAMEKIT_DETAIL_NOINLINE std::shared_ptr<const Prefab> build(const char* operation, WorldCore& world,
                                                                const DefinitionLibrary& library, std::string_view name,
                                                                KeyList keys) {
        // These go last, when the cache is in order again, since their values' destructors are users' code.
        Vector<std::shared_ptr<Cached>> outdated;
        Owned<Bases> formerBases;

        const std::uint64_t revision = *library.revision;
        if (!bases_ || bases_->source != library.revision || bases_->revision != revision) {
            formerBases = makeOwned<Bases>(Bases{library.revision, revision, Flattener{library}});
            formerBases.swap(bases_);
        }
        if (const Cached* twin = entryOf(library, name, keys)) {
            remove(twin->position, outdated);
        }
        if (++buildsSinceSweep_ * kEntriesPerBuild >= entries_.size()) {
            sweep(outdated);
        }

        const auto entry = makeShared<Cached>();
        entry->prefab.source = library.revision;
        entry->prefab.revision = revision;
        entry->prefab.name = name;
        PrefabBuilder{operation, world, library, bases_->flattener, entry->prefab}.build(keys);
        entry->hash = hashOf(library, name, keys);
        entry->position = entries_.size();
        entries_.reserveMore();
        index_.add(entry->hash, entry.get());
        entries_.push_back(entry);
        entry->shortcut = shortcutOf(name, keys);
        shortcuts_[entry->shortcut] = entry.get();
        outdated.clear();
        world.origins.sweepIfDue(world.storage);
        return {entry, &entry->prefab};
    }

    void sweep(Vector<std::shared_ptr<Cached>>& outdated) {
        buildsSinceSweep_ = 0;
        for (std::size_t position = entries_.size(); position-- > 0;) {
            if (!entries_[position]->prefab.isCurrent()) {
                remove(position, outdated);
            }
        }
    }

    void remove(std::size_t position, Vector<std::shared_ptr<Cached>>& outdated) {
        outdated.push_back(entries_[position]);
        index_.remove(entries_[position]->hash, entries_[position].get());
        if (const Cached*& shortcut = shortcuts_[entries_[position]->shortcut]; shortcut == entries_[position].get()) {
            shortcut = nullptr;
        }
        entries_[position].swap(entries_.back());
        entries_[position]->position = position;
        entries_.pop_back();
    }

    const Cached* shortcuts_[kShortcuts] = {}; // the newest entry for each; index_ has them all
    Vector<std::shared_ptr<Cached>> entries_;
    HashIndex<const Cached*> index_;
    std::size_t buildsSinceSweep_ = 0;
    Owned<Bases> bases_;
};

} // namespace gamekit::detail
