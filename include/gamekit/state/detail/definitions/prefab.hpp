#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "definition_library.hpp"
#include "member_counter.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// A definition worked out for one World and one list of override keys: its members, parents first.
struct Prefab {
    struct Member {
        SpawnPlan* plan; // the root's has the override keys first, and then those of `values`
        Vector<DefinedValue> values;
        Vector<const void*> addresses; // of `values`
        std::uint32_t origin;
        std::uint32_t parent;
    };

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool matches(const DefinitionLibrary* source, std::string_view wanted,
                                                     KeyList keys) const noexcept {
        bool same = library.get() == source && overrideCount == keys.size() && name.size() == wanted.size() &&
                    (wanted.empty() || std::memcmp(name.data(), wanted.data(), wanted.size()) == 0);
        for (std::size_t position = 0; same && position < keys.size(); ++position) {
            same = rootPlan->entries[position].key == keys[position];
        }
        return same;
    }

    std::shared_ptr<const DefinitionLibrary> library;
    std::uint64_t revision = 0;
    std::string name;
    std::size_t overrideCount = 0;
    SpawnPlan* rootPlan = nullptr;
    bool needsObjects = false; // it has children or local parts
    Vector<Member> members;
    std::shared_ptr<Prefab> nextInBucket;
};

/// Expands a definition's bases and children, without recursion.
class PrefabBuilder {
public:
    PrefabBuilder(const char* operation, WorldCore& world, Prefab& prefab) noexcept
        : operation_{operation}, world_{&world}, prefab_{&prefab} {}

    void build(KeyList overrideKeys) {
        enter(prefab_->library->require(operation_, prefab_->name), {}, overrideKeys);
        while (!open_.empty()) {
            Open& top = open_.back();
            if (top.nextChild == top.children.size()) {
                open_.pop_back();
                path_.pop_back();
            } else {
                const DefinedChild child = std::move(top.children[top.nextChild++]);
                enter(prefab_->library->require(operation_, child.name, path_.back()->origin.name), child.overrides,
                      {});
            }
        }
        prefab_->rootPlan = prefab_->members[0].plan;
        prefab_->overrideCount = overrideKeys.size();
    }

private:
    static constexpr std::size_t kMaxMembers = std::size_t{1} << 20;
    static constexpr std::size_t kCountAheadAt = 1024; // few definitions get this far, and only those pay for a count

    struct Open {
        Vector<DefinedChild> children;
        std::size_t nextChild;
        std::uint32_t member;
    };

    void enter(const DefinitionData& definition, const Vector<DefinedValue>& overrides, KeyList callersKeys) {
        path_.push_back(&definition);
        // Any cycle brings a later step back to one of these marks, which spares a search of the whole path.
        if (path_.size() > 1 && path_[std::bit_floor(path_.size() - 1) - 1] == &definition) {
            DefinitionLibrary::failCycle(operation_, "children", path_);
        }
        const std::size_t built = prefab_->members.size();
        if (built == kMaxMembers ||
            (built == kCountAheadAt && MemberCounter{*prefab_->library}.exceeds(prefab_->name, kMaxMembers))) {
            fail<CapacityExceeded>({operation_}, {"the definition \"", prefab_->name,
                                                  "\" has over 1048576 members with its children; split it"});
        }
        DefinitionData flat = prefab_->library->flatten(operation_, definition);
        for (const DefinedValue& value : overrides) {
            overlay(flat.values, value);
        }
        for (const ComponentKeyBase* key : callersKeys) {
            flat.values.keepIf([&](const DefinedValue& value) { return value.key != key; });
        }
        Vector<const ComponentKeyBase*> keys;
        for (const ComponentKeyBase* key : callersKeys) {
            keys.push_back(key);
        }
        Vector<const void*> addresses;
        for (const DefinedValue& value : flat.values) {
            keys.push_back(value.key);
            addresses.push_back(value.value.get());
        }
        prefab_->needsObjects = prefab_->needsObjects || !flat.children.empty() || !flat.origin.dressers.empty();
        SpawnPlan& plan = world_->spawner.planFor(operation_, keys);
        const std::uint32_t origin = world_->origins.numberOf(makeShared<Origin>(std::move(flat.origin)));
        const std::uint32_t parent = open_.empty() ? 0 : open_.back().member;
        open_.push_back({std::move(flat.children), 0, static_cast<std::uint32_t>(prefab_->members.size())});
        prefab_->members.push_back({&plan, std::move(flat.values), std::move(addresses), origin, parent});
    }

    const char* operation_;
    WorldCore* world_;
    Prefab* prefab_;
    Vector<Open> open_;
    Vector<const DefinitionData*> path_;
};

/// A World's prefabs. Keeping them here leaves a Definitions read-only, so Worlds on several threads can share one.
class PrefabCache {
public:
    /// The prefab, if it is there and up to date.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Prefab* find(const DefinitionLibrary* library, std::string_view name,
                                                           KeyList keys) const noexcept {
        const Prefab* prefab = buckets_[bucketOf(name, keys)].get();
        while (prefab != nullptr && !prefab->matches(library, name, keys)) [[unlikely]] {
            prefab = prefab->nextInBucket.get();
        }
        return prefab != nullptr && prefab->revision == library->revision ? prefab : nullptr;
    }

    static std::shared_ptr<const Prefab> obtain(const char* operation, WorldCore& world,
                                                const std::shared_ptr<DefinitionLibrary>& library,
                                                std::string_view name, KeyList keys) {
        if (!library) {
            static_cast<void>(DefinitionLibrary{}.require(operation, name));
        }
        if (!world.prefabs) {
            world.prefabs = makeShared<PrefabCache>();
        }
        std::shared_ptr<Prefab>& bucket = world.prefabs->buckets_[bucketOf(name, keys)];
        for (std::shared_ptr<Prefab>* link = &bucket; *link;) {
            Prefab& prefab = **link;
            if (prefab.revision != prefab.library->revision) {
                *link = std::shared_ptr{prefab.nextInBucket};
            } else if (prefab.matches(library.get(), name, keys)) {
                return *link;
            } else {
                link = &prefab.nextInBucket;
            }
        }
        auto prefab = makeShared<Prefab>();
        prefab->library = library;
        prefab->revision = library->revision;
        prefab->name = name;
        PrefabBuilder{operation, world, *prefab}.build(keys);
        prefab->nextInBucket = bucket;
        bucket = prefab;
        return prefab;
    }

private:
    static constexpr std::size_t kBuckets = 256;

    // Reads only a few characters, so that it folds to a constant for a literal and is cheap for any other name.
    GAMEKIT_DETAIL_INLINE static std::size_t bucketOf(std::string_view name, KeyList keys) noexcept {
        const auto at = [&](std::size_t position) -> std::size_t {
            return position < name.size() ? static_cast<unsigned char>(name[position]) : 0U;
        };
        return (name.size() + (keys.size() * 101) + (at(0) * 3) + (at(name.size() / 2) * 7) +
                (at(name.size() - 2) * 31) + (at(name.size() - 1) * 11)) %
               kBuckets;
    }

    std::array<std::shared_ptr<Prefab>, kBuckets> buckets_;
};

} // namespace gamekit::detail
