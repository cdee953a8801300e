#pragma once

#include "prefab_cache.hpp"

#include "flattener.hpp"
#include "prefab_builder.hpp"

namespace gamekit::detail {

/// What was worked out about the chains of bases of the library that was used last.
struct PrefabCache::Bases {
    std::shared_ptr<const Revision> source;
    std::uint64_t revision;
    Flattener flattener;
};

GAMEKIT_DETAIL_BODY PrefabCache::PrefabCache() noexcept = default;

GAMEKIT_DETAIL_BODY PrefabCache::~PrefabCache() = default;

GAMEKIT_DETAIL_BODY std::shared_ptr<const Prefab> PrefabCache::obtain(const char* operation, WorldCore& world,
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

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY const PrefabCache::Cached*
PrefabCache::entryOf(const DefinitionLibrary& library, std::string_view name, KeyList keys) const noexcept {
    return index_.find(hashOf(library, name, keys),
                       [&](const Cached* entry) { return entry->prefab.matches(library, name, keys); });
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::shared_ptr<const Prefab>
PrefabCache::build(const char* operation, WorldCore& world, const DefinitionLibrary& library, std::string_view name,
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

GAMEKIT_DETAIL_BODY void PrefabCache::sweep(Vector<std::shared_ptr<Cached>>& outdated) {
    buildsSinceSweep_ = 0;
    for (std::size_t position = entries_.size(); position-- > 0;) {
        if (!entries_[position]->prefab.isCurrent()) {
            remove(position, outdated);
        }
    }
}

GAMEKIT_DETAIL_BODY void PrefabCache::remove(std::size_t position, Vector<std::shared_ptr<Cached>>& outdated) {
    outdated.push_back(entries_[position]);
    index_.remove(entries_[position]->hash, entries_[position].get());
    if (const Cached*& shortcut = shortcuts_[entries_[position]->shortcut]; shortcut == entries_[position].get()) {
        shortcut = nullptr;
    }
    entries_[position].swap(entries_.back());
    entries_[position]->position = position;
    entries_.pop_back();
}

} // namespace gamekit::detail
