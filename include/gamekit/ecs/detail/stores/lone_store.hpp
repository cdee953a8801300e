#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/value_taker.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../entity_allocator.hpp"
#include "column.hpp"

#include <utility>

namespace gamekit::detail {

/// The values of a DenseStore outside a World. Nobody tells it of releases, so it remembers whose each value is.
class LoneStore : Pinned {
public:
    LoneStore(const EntityAllocator& allocator, const ValueType& type, StoreLayout layout) noexcept
        : allocator_{&allocator}, column_{type, layout} {}
    ~LoneStore() { busy_ = true; }

    [[nodiscard]] const EntityAllocator& allocator() const noexcept { return *allocator_; }
    [[nodiscard]] const Column& column() const noexcept { return column_; }

    [[nodiscard]] void* find(EntityId id) const noexcept;

    void* add(EntityId id, void* value);

    void remove(EntityId id, ValueTaker take);

    template <class Visitor>
    void eachId(Visitor visit) const {
        column_.eachIndex([&](std::uint32_t index) {
            if (allocator_->isAlive(owners_[index])) {
                visit(owners_[index]);
            }
        });
    }

    void requireAlive(const Site& site) const;

private:
    void enter(const Site& site);

    const EntityAllocator* allocator_;
    bool busy_ = false;
    Vector<EntityId> owners_;
    Column column_; // last, so that its values' destructors can still read the store
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "lone_store.ipp"
#endif
