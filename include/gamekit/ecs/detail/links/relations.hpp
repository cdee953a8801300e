#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../stores/store_record.hpp"
#include "relation.hpp"

#include <utility>

namespace gamekit::detail {

/// The stores of a World that are relations or edges, in registration order. It sees to it that a target is always
/// alive.
class Relations {
public:
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t count() const noexcept { return count_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] const Vector<EdgeStore*>& edgeStores() const noexcept { return edgeStores_; }
    [[nodiscard]] const Vector<StoreRecord*>& stores() const noexcept { return stores_; }

    /// After this, `add` can't fail.
    void reserveMore() {
        stores_.reserveMore();
        edgeStores_.reserveMore();
    }
    void add(StoreRecord& record) noexcept {
        record.edges() != nullptr ? static_cast<void>(edgeStores_.push_back(record.edges()))
                                  : static_cast<void>(stores_.push_back(&record));
        ++count_;
    }

    [[nodiscard]] bool isTarget(EntityId id) const noexcept;

    void onGone(EntityId id) noexcept;

    /// The first relation with a source that waits to be disposed, or null.
    [[nodiscard]] Relation* withCondemned() const noexcept;

    /// While the result lives, sources only lose their relations: a restore, or closing, knows itself who is to go.
    [[nodiscard]] auto suspendCascades() noexcept {
        for (const StoreRecord* record : stores_) {
            record->relation()->pardonAll();
        }
        return ScopeExit{[this, before = std::exchange(cascading_, false)] { cascading_ = before; }};
    }

private:
    Vector<StoreRecord*> stores_;
    Vector<EdgeStore*> edgeStores_;
    std::size_t count_ = 0;
    bool cascading_ = true;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "relations.ipp"
#endif
