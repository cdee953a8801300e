#pragma once

#include "../../../core/entity_id.hpp"
#include "../../../ecs/detail/links/relating.hpp"
#include "../../../ecs/detail/objects/trees.hpp"
#include "../../../ecs/detail/storage.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

namespace gamekit::detail {

/// Which members a save holds, and how they nest. They are numbered from 1 in id order: that is their `ref`.
class SavedPlaces {
public:
    struct Place {
        std::uint32_t index = 0;
        std::uint32_t parent = 0;      // 0 for a root of the save
        std::uint32_t order = 0;       // among its siblings, from 1
        bool childrenShuffled = false; // their order is not their id order, so it must be written
    };

    /// All members.
    explicit SavedPlaces(const Storage& storage) : storage_{&storage}, refs_(storage.ids().indexCount()) {
        places_.reserve(storage.ids().liveCount() + 1);
        storage.ids().eachLive([&](std::uint32_t index) {
            refs_[index] = size() + 1;
            places_.push_back({index});
        });
        for (const EntityId root : rootIds(storage)) {
            follow(root.index());
        }
    }

    /// Live members, which may repeat or lie below each other, with all that would be disposed with them.
    SavedPlaces(const Storage& storage, std::span<const EntityId> tops) : storage_{&storage} {
        gather(tops);
        std::sort(places_.begin() + 1, places_.end(), [](const Place& a, const Place& b) { return a.index < b.index; });
        const auto followIfRoot = [&](std::uint32_t index) {
            if (refAt(storage.hierarchy.parentOf(index)) == 0 && places_[refAt(index)].order == 0) {
                follow(index);
                roots_.push_back(refAt(index));
            }
        };
        for (const EntityId top : tops) {
            followIfRoot(top.index());
        }
        askedRoots_ = roots_.size();
        for (std::uint32_t ref = 1; ref <= size(); ++ref) {
            followIfRoot(places_[ref].index);
        }
    }

    [[nodiscard]] const Storage& storage() const noexcept { return *storage_; }

    /// The refs of a part's roots. The first `askedRoots` are those that the caller named.
    [[nodiscard]] const std::vector<std::uint32_t>& roots() const noexcept { return roots_; }
    [[nodiscard]] std::size_t askedRoots() const noexcept { return askedRoots_; }

    [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(places_.size() - 1); }

    /// Place 0 is above the roots.
    [[nodiscard]] const Place& operator[](std::uint32_t ref) const noexcept { return places_[ref]; }

    /// 0 for a member that is not in the save, and for kNoIndex.
    [[nodiscard]] std::uint32_t refAt(std::uint32_t index) const noexcept {
        if (index < refs_.size()) {
            return refs_[index];
        }
        const auto found = std::partition_point(places_.begin() + 1, places_.end(),
                                                [&](const Place& place) { return place.index < index; });
        return found != places_.end() && found->index == index ? static_cast<std::uint32_t>(found - places_.begin())
                                                               : 0;
    }

private:
    void gather(std::span<const EntityId> tops) {
        std::unordered_set<std::uint32_t> seen;
        const auto add = [&](std::uint32_t index) {
            if (seen.insert(index).second) {
                places_.push_back({index});
            }
        };
        for (const EntityId top : tops) {
            add(top.index());
        }
        for (std::size_t next = 1; next < places_.size(); ++next) {
            const std::uint32_t index = places_[next].index;
            for (std::uint32_t child = storage_->hierarchy.firstChildOf(index); child != kNoIndex;
                 child = storage_->hierarchy.nextOf(child)) {
                add(child);
            }
            for (const StoreRecord* record : storage_->relations.stores()) {
                if (const auto& key = static_cast<const RelationKey&>(record->key());
                    key.onTargetGone() == OnTargetGone::Dispose) {
                    for (const EntityId source : SourceIds{*storage_, key, storage_->ids().idAt(index)}) {
                        add(source.index());
                    }
                }
            }
        }
    }

    /// Adds the next root's tree.
    void follow(std::uint32_t root) {
        const Hierarchy& hierarchy = storage_->hierarchy;
        const auto after = [&](std::uint32_t ref, std::uint32_t parent, std::uint32_t previous) {
            places_[ref].parent = parent;
            places_[ref].order = places_[previous].order + 1;
            places_[parent].childrenShuffled = places_[parent].childrenShuffled || previous > ref;
        };
        after(refAt(root), 0, lastRoot_);
        lastRoot_ = refAt(root);
        for (std::uint32_t index = root; (index = hierarchy.following(root, index)) != kNoIndex;) {
            const std::uint32_t previous = hierarchy.previousOf(index);
            after(refAt(index), refAt(hierarchy.parentOf(index)), previous != kNoIndex ? refAt(previous) : 0);
        }
    }

    const Storage* storage_;
    std::vector<Place> places_{Place{}}; // by ref
    std::vector<std::uint32_t> refs_;    // by index; empty for a part, which mustn't take the World's time
    std::vector<std::uint32_t> roots_;
    std::size_t askedRoots_ = 0;
    std::uint32_t lastRoot_ = 0;
};

} // namespace gamekit::detail
