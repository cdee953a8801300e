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

    /// The first sources of a live target from an index on, or none. `single` is room for one.
    [[nodiscard]] GAMEKIT_DETAIL_HOT SourceLists::Stretch sourcesFrom(EntityId target, std::uint32_t index,
                                                                      EntityId& single) const noexcept {
        return lists_ ? lists_->from(target.index(), index) : search(target, index, single);
    }

    /// The visitor must not change this relation's lists.
    template <class Visitor>
    void eachSource(EntityId target, Visitor visit) const {
        EntityId single;
        for (auto some = sourcesFrom(target, 0, single); some.begin != some.end;) {
            const std::uint32_t next = some.end[-1].index() + 1;
            for (; some.begin != some.end; ++some.begin) {
                visit(*some.begin);
            }
            some = some.isLast ? some : sourcesFrom(target, next, single);
        }
    }

    /// After this, `count` more sources can be related and condemned.
    GAMEKIT_DETAIL_HOT void prepare(std::size_t count) {
        if (disposes_) {
            condemned_.reserve(condemned_.size() + targets_->size() + count);
        }
        if (!lists_) [[unlikely]] {
            rebuild();
        }
    }

    /// A flush or a restore can't stop here, so if memory runs out the lists are dropped. Sources are then searched
    /// for, until the next `prepare`.
    GAMEKIT_DETAIL_HOT void onRelated(EntityId source, EntityId target) noexcept {
        ++revision_;
        FirstError failure;
        failure.run([&] {
            if (lists_ && isListed(target)) [[likely]] {
                lists_->add(target.index(), source);
            }
        });
        if (failure.failed()) [[unlikely]] {
            dropLists();
        }
    }

    void onRelated(std::uint32_t source) noexcept { onRelated(ids_->idAt(source), targetOf(source)); }

    GAMEKIT_DETAIL_HOT void onUnrelated(std::uint32_t source, EntityId target) noexcept {
        ++revision_;
        if (lists_ && target) [[likely]] {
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
        if (lists_) {
            lists_->clear(target.index());
        }
    }

    /// The next source that waits to be disposed, or null.
    [[nodiscard]] EntityId nextCondemned() const noexcept {
        return firstCondemned_ < condemned_.size() ? condemned_[firstCondemned_] : EntityId{};
    }

    void popCondemned() noexcept {
        if (++firstCondemned_ == condemned_.size()) {
            pardonAll();
        }
    }

    void pardonAll() noexcept {
        condemned_.clear();
        firstCondemned_ = 0;
    }

    /// Also returns the memory of lists that have shrunk.
    GAMEKIT_DETAIL_NOINLINE void rebuild() {
        auto lists = makeOwned<SourceLists>();
        targets_->eachIndex([&](std::uint32_t source) {
            if (isListed(targetOf(source))) {
                lists->add(targetOf(source).index(), ids_->idAt(source));
            }
        });
        lists_ = std::move(lists);
        ++revision_;
    }

    void shrinkToFit() {
        rebuild();
        if (condemned_.empty()) {
            Vector<EntityId> smaller;
            smaller.reserve(disposes_ ? targets_->size() : 0);
            condemned_.swap(smaller);
        }
    }

private:
    /// A load or an instance may bring a target that is null or no member. It is dropped before anyone looks.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isListed(EntityId target) const noexcept {
        return target && target.index() < ids_->indexCount();
    }

    GAMEKIT_DETAIL_COLD void dropLists() noexcept { lists_ = nullptr; }

    GAMEKIT_DETAIL_NOINLINE SourceLists::Stretch search(EntityId target, std::uint32_t index,
                                                        EntityId& single) const noexcept {
        for (; index / kBlockSize < targets_->blockCount(); ++index) {
            if (targetOf(index) == target) {
                single = ids_->idAt(index);
                return {&single, &single + 1, false};
            }
        }
        return {};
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
