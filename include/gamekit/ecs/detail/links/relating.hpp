#pragma once

// A World's relations, as its members have them: with the guard's checks.

#include "../../../core/relation_key.hpp"
#include "../storage.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// For a live source and a live target. If it throws, nothing has changed.
GAMEKIT_DETAIL_HOT void relateUnguarded(Storage& storage, StoreRecord& record, EntityId source, EntityId target) {
    const std::uint32_t index = source.index();
    record.relation()->prepareTarget(target);
    if (!record.canMark(index) || !record.column().hasSlot(index)) [[unlikely]] {
        storage.prepareValue(record, index);
    }
    record.relate(source, target);
}

[[noreturn]] void failToRelate(const Storage& storage, const RelationKey& key, EntityId source, EntityId target);

void relate(Storage& storage, const RelationKey& key, EntityId source, EntityId target);

void unrelate(Storage& storage, const RelationKey& key, EntityId source);

/// For a relation that came as a value, with an instance or a load: it may have no target in this World.
void unrelateUnlessAlive(Storage& storage, StoreRecord& record, std::uint32_t source) noexcept;

/// The sources of one target, in ascending order. It borrows the World. A loop may change anything: it goes on with
/// whoever is next by then.
class SourceIds {
public:
    class Iterator {
    public:
        using value_type = EntityId;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        GAMEKIT_DETAIL_HOT explicit Iterator(const SourceIds& range) noexcept
            : ids_{range.ids_}, relation_{range.relation_}, target_{range.target_} {
            moveTo(0);
        }

        /// Null at the end.
        GAMEKIT_DETAIL_INLINE EntityId operator*() const noexcept { return current_; }
        GAMEKIT_DETAIL_HOT bool operator==(const Iterator& other) const noexcept { return current_ == other.current_; }

        GAMEKIT_DETAIL_HOT Iterator& operator++() noexcept {
            const bool unchanged = current_ && revision_ == relation_->revision();
            if (unchanged && next_ != end_) [[likely]] {
                current_ = *next_++;
            } else if (!current_ || (unchanged && isLast_)) {
                current_ = {};
            } else {
                moveTo(current_.index() + 1);
            }
            return *this;
        }

        Iterator operator++(int) noexcept {
            const Iterator before = *this;
            ++*this;
            return before;
        }

    private:
        GAMEKIT_DETAIL_HOT void moveTo(std::uint32_t index) noexcept {
            current_ = {};
            if (relation_ != nullptr && ids_->isAlive(target_)) {
                if (const auto some = relation_->sourcesFrom(target_, index); some.begin != some.end) {
                    current_ = *some.begin;
                    next_ = some.begin + 1;
                    end_ = some.end;
                    isLast_ = some.isLast;
                    revision_ = relation_->revision();
                }
            }
        }

        const IdPool* ids_ = nullptr;
        const Relation* relation_ = nullptr;
        EntityId target_;
        EntityId current_;
        const EntityId* next_ = nullptr;
        const EntityId* end_ = nullptr;
        std::uint64_t revision_ = 0;
        bool isLast_ = true;
    };

    GAMEKIT_DETAIL_HOT SourceIds(const Storage& storage, const RelationKey& key, EntityId target)
        : ids_{&storage.ids()}, target_{target} {
        const StoreRecord* const record = storage.reach("World::sourcesOf", key, KeyAccess::Read);
        relation_ = record != nullptr ? record->relation() : nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT Iterator begin() const noexcept { return Iterator{*this}; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept { return begin() == end(); }

    /// It counts them.
    [[nodiscard]] std::size_t size() const noexcept;

private:
    const IdPool* ids_;
    const Relation* relation_;
    EntityId target_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "relating.ipp"
#endif
