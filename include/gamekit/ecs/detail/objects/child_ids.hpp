#pragma once

#include "../../../core/entity_id.hpp"
#include "../storage.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// The members below one member, in sibling order. It borrows the World. A loop may move or dispose any of them, and
/// visits those who were there when it began and still are.
class ChildIds {
public:
    class Iterator {
    public:
        using value_type = EntityId;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        Iterator(const Storage& storage, EntityId parent) noexcept : storage_{&storage}, parent_{parent} {
            if (storage.ids().isAlive(parent)) {
                const std::uint32_t last = storage.hierarchy.lastChildOf(parent.index());
                lastPlace_ = last != kNoIndex ? storage.records[last].place : 0;
                moveTo(storage.hierarchy.firstChildOf(parent.index()));
            }
        }

        /// Null at the end.
        EntityId operator*() const noexcept { return current_; }
        bool operator==(const Iterator& other) const noexcept { return current_ == other.current_; }

        Iterator& operator++() noexcept {
            kept_ = hasStayed(current_) ? current_ : kept_;
            if (!following_ || !storage_->ids().isAlive(parent_)) {
                moveTo(kNoIndex);
            } else if (hasStayed(following_)) [[likely]] {
                moveTo(following_.index());
            } else {
                moveTo(search());
            }
            return *this;
        }

        Iterator operator++(int) noexcept {
            const Iterator before = *this;
            ++*this;
            return before;
        }

    private:
        [[nodiscard]] bool isListed(std::uint32_t index) const noexcept {
            return index != kNoIndex && storage_->records[index].place <= lastPlace_;
        }

        [[nodiscard]] bool hasStayed(EntityId child) const noexcept {
            return storage_->ids().isAlive(child) && storage_->hierarchy.parentOf(child.index()) == parent_.index() &&
                   isListed(child.index());
        }

        /// The first child after the current one's place.
        [[nodiscard]] std::uint32_t search() const noexcept {
            const Hierarchy& hierarchy = storage_->hierarchy;
            std::uint32_t index = hasStayed(kept_) ? kept_.index() : hierarchy.firstChildOf(parent_.index());
            while (index != kNoIndex && storage_->records[index].place <= currentPlace_) {
                index = hierarchy.nextOf(index);
            }
            return index;
        }

        void moveTo(std::uint32_t index) noexcept {
            current_ = isListed(index) ? storage_->ids().idAt(index) : EntityId{};
            currentPlace_ = current_ ? storage_->records[index].place : 0;
            following_ = current_ ? storage_->idOrNull(storage_->hierarchy.nextOf(index)) : EntityId{};
            following_ = following_ && isListed(following_.index()) ? following_ : EntityId{};
        }

        const Storage* storage_ = nullptr;
        EntityId parent_;
        EntityId current_;
        EntityId following_;
        EntityId kept_; // the last child that its visit left in place
        std::uint64_t currentPlace_ = 0;
        std::uint64_t lastPlace_ = 0;
    };

    ChildIds(const Storage& storage, EntityId parent) noexcept : storage_{&storage}, parent_{parent} {}

    [[nodiscard]] Iterator begin() const noexcept { return {*storage_, parent_}; }
    [[nodiscard]] Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept { return begin() == end(); }

    /// It counts them.
    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        for (Iterator child = begin(); child != end(); ++child) {
            ++count;
        }
        return count;
    }

private:
    const Storage* storage_;
    EntityId parent_;
};

} // namespace gamekit::detail
