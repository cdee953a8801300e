#pragma once

// A relation is a store of EntityId, each source's target, so that queries, snapshots and files handle it as they do
// any other. The store tells its Relation of each change, and this keeps the way back: from a target to its sources.

#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/relation_key.hpp"
#include "../ids/id_pool.hpp"
#include "../stores/column.hpp"
#include "source_lists.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

class Relation : Pinned {
public:
    Relation(const RelationKey& key, const Column& targets, const IdPool& ids)
        : targets_{&targets}, ids_{&ids}, lists_{makeOwned<SourceLists>()},
          disposes_{key.onTargetGone() == OnTargetGone::Dispose} {}

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool disposesSources() const noexcept { return disposes_; }

    /// Null for a source that has none.
    [[nodiscard]] GAMEKIT_DETAIL_HOT EntityId targetOf(std::uint32_t source) const noexcept {
        return targets_->has(source) ? *targets_->pagedAt<EntityId>(source) : EntityId{};
    }

    /// Changes whenever a stretch may have stopped being valid.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint64_t revision() const noexcept { return revision_; }

    /// The first sources of a live target from an index on, or none.
    [[nodiscard]] GAMEKIT_DETAIL_HOT SourceLists::Stretch sourcesFrom(EntityId target,
                                                                      std::uint32_t index) const noexcept {
        return lists_->from(target.index(), index);
    }

    /// The visitor must not change this relation's lists.
    template <class Visitor>
    void eachSource(EntityId target, Visitor visit) const {
        for (auto some = sourcesFrom(target, 0); some.begin != some.end;) {
            const std::uint32_t next = some.end[-1].index() + 1;
            for (; some.begin != some.end; ++some.begin) {
                visit(*some.begin);
            }
            some = some.isLast ? some : sourcesFrom(target, next);
        }
    }

    /// After this, `count` sources can be related to prepared targets, and condemned.
    GAMEKIT_DETAIL_HOT void prepare(std::size_t count) {
        if (disposes_) {
            condemned_.reserve(condemned_.size() + targets_->size() + count);
        }
        lists_->reserve(count, targets_->size());
    }

    /// `indexCount` is what the World's will be when a source is related to it.
    GAMEKIT_DETAIL_HOT void prepareTarget(EntityId target, std::uint32_t indexCount) {
        if (target && target.index() < indexCount) [[likely]] {
            lists_->prepareTarget(target.index());
        }
    }

    GAMEKIT_DETAIL_HOT void prepareTarget(EntityId target) { prepareTarget(target, ids_->indexCount()); }

    GAMEKIT_DETAIL_HOT void onRelated(EntityId source, EntityId target) noexcept {
        ++revision_;
        if (isListed(target)) [[likely]] {
            lists_->add(target.index(), source);
        }
    }

    void onRelated(std::uint32_t source) noexcept { onRelated(ids_->idAt(source), targetOf(source)); }

    GAMEKIT_DETAIL_HOT void onUnrelated(std::uint32_t source, EntityId target) noexcept {
        ++revision_;
        if (target) [[likely]] {
            lists_->remove(target.index(), source);
        }
    }

    /// Calls `unrelate(source)` for all sources of a target that is going, and condemns them if the key says so.
    template <class Unrelate>
    void onTargetGone(EntityId target, bool condemning, Unrelate unrelate) noexcept {
        eachSource(target, [&](EntityId source) {
            unrelate(source.index());
            if (disposes_ && condemning) {
                condemned_.push_back(source);
            }
        });
        ++revision_;
        lists_->clear(target.index());
    }

    /// The next source that waits to be disposed, or null.
    [[nodiscard]] EntityId nextCondemned() const noexcept {
        return firstCondemned_ < condemned_.size() ? condemned_[firstCondemned_] : EntityId{};
    }

    void popCondemned() noexcept;

    void pardonAll() noexcept;

    void shrinkToFit();

private:
    /// A load or an instance may bring a target that is null or no member. It is dropped before anyone looks.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isListed(EntityId target) const noexcept {
        return target && target.index() < ids_->indexCount();
    }

    const Column* targets_;
    const IdPool* ids_;
    Owned<SourceLists> lists_;
    std::uint64_t revision_ = 0;
    Vector<EntityId> condemned_;
    std::size_t firstCondemned_ = 0;
    bool disposes_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "relation.ipp"
#endif
