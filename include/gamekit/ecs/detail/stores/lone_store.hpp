#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/value_taker.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../entity_allocator.hpp"
#include "../ids/blocks.hpp"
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

    [[nodiscard]] void* find(EntityId id) const noexcept {
        const std::uint32_t index = id.index();
        return allocator_->isAlive(id) && column_.has(index) && owners_[index] == id ? column_.at(index) : nullptr;
    }

    GAMEKIT_DETAIL_NOINLINE void* add(EntityId id, void* value) {
        const Site site{"DenseStore::add", nullptr, id};
        requireAlive(site);
        if (find(id) != nullptr) {
            fail<DuplicateRegistration>(site, "the id already has a value; remove it first, or assign through get");
        }
        enter(site);
        const ScopeExit leave{[this] { busy_ = false; }};
        owners_.growTo(std::size_t{id.index()} + 1);
        if (column_.has(id.index())) {
            column_.erase(id.index());
        }
        owners_[id.index()] = id;
        column_.prepare(id.index(), Room::Head);
        return column_.moveIn(id.index(), value);
    }

    GAMEKIT_DETAIL_NOINLINE void remove(EntityId id, ValueTaker take) {
        if (void* value = find(id)) {
            enter({"DenseStore::remove", nullptr, id});
            const ScopeExit leave{[this] { busy_ = false; }};
            take(value);
            column_.erase(id.index());
        }
    }

    template <class Visitor>
    void eachId(Visitor visit) const {
        column_.eachIndex([&](std::uint32_t index) {
            if (allocator_->isAlive(owners_[index])) {
                visit(owners_[index]);
            }
        });
    }

    void requireAlive(const Site& site) const {
        if (!allocator_->isAlive(site.entity)) {
            fail<StaleHandle>(site, "the id is not alive in the store's allocator; check isAlive first");
        }
    }

private:
    void enter(const Site& site) {
        if (std::exchange(busy_, true)) {
            fail<InvalidOperation>(site, "a value's constructor or destructor can't change its own store; do it after");
        }
    }

    const EntityAllocator* allocator_;
    bool busy_ = false;
    Vector<EntityId> owners_;
    Column column_; // last, so that its values' destructors can still read the store
};

} // namespace gamekit::detail
