#pragma once

#include "../core/detail/fail.hpp"
#include "component_store.hpp"
#include "detail/components.hpp"
#include "detail/lone_store.hpp"
#include "entity_allocator.hpp"
#include "store_layout.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace gamekit {

/// The default store: one value for each live id, in id order, at an address that never changes.
/// In a World, `add` and `remove` obey its guard and tell its observers, as World::put does.
template <class T>
class DenseStore final : public IComponentStore<T> {
public:
    /// A store for the ids of `allocator`, which must outlive it.
    explicit DenseStore(const EntityAllocator& allocator, StoreLayout layout = StoreLayout::Automatic) noexcept
        : alone_{allocator, detail::VALUE_TYPE<T>, layout} {}

    /// A temporary allocator would dangle.
    explicit DenseStore(const EntityAllocator&&, StoreLayout = {}) = delete;

    /// Adds a value for a live id. Its address holds until it is removed.
    /// Throws StaleHandle for a retired id, DuplicateRegistration if the id already has one.
    T& add(EntityId id, T value) override {
        void* const source = std::addressof(value);
        return *static_cast<T*>(world_ != nullptr ? world_->write("DenseStore::add", *record_->key, id, source, false)
                                                  : alone_.add(id, source));
    }

    /// The value, or null if the id is stale or has none.
    [[nodiscard]] T* get(EntityId id) override { return find(id); }

    /// The value, or null if the id is stale or has none.
    [[nodiscard]] const T* get(EntityId id) const { return find(id); }

    /// The value. Throws StaleHandle for a retired id, MissingRegistration if the id has none.
    [[nodiscard]] T& getRequired(EntityId id) override {
        if (T* value = find(id)) {
            return *value;
        }
        const detail::Site site{"DenseStore::getRequired", world_ != nullptr ? record_->key : nullptr, id};
        alone_.requireAlive(site);
        detail::fail<MissingRegistration>(site,
                                          "the entity has no value in this store; use get where it may be absent");
    }

    /// Removes the value and returns it, if there is one. No other value moves.
    std::optional<T> remove(EntityId id) override {
        return world_ != nullptr ? world_->remove<T>("DenseStore::remove", *record_->key, record_, id)
                                 : removeAlone(id);
    }

    /// True only for a live id that has a value.
    [[nodiscard]] bool has(EntityId id) const override { return find(id) != nullptr; }

    /// A copy of the ids that have a value, in ascending order.
    [[nodiscard]] std::vector<EntityId> snapshotIds() const override {
        std::vector<EntityId> ids;
        const auto append = [&](EntityId id) { ids.push_back(id); };
        if (world_ != nullptr) {
            detail::eachBit(record_->column.bits(), [&](std::uint32_t index) { append(world_->ids().idAt(index)); });
        } else {
            alone_.eachId(append);
        }
        return ids;
    }

    /// How many live ids have a value. Outside a World this counts them, in linear time.
    [[nodiscard]] std::size_t size() const override {
        std::size_t count = world_ != nullptr ? record_->column.size() : 0;
        alone_.eachId([&](EntityId) { ++count; });
        return count;
    }

private:
    [[nodiscard]] T* find(EntityId id) const {
        return world_ != nullptr ? world_->get<T>(record_, id) : static_cast<T*>(alone_.find(id));
    }

    std::optional<T> removeAlone(EntityId id) {
        std::optional<T> value;
        alone_.remove(id, detail::ValueTaker::into(value));
        return value;
    }

    [[nodiscard]] std::optional<StoreLayout> denseLayout() const noexcept override {
        return alone_.column().isPooled() ? StoreLayout::Pooled : StoreLayout::Paged;
    }

    void joinWorld(detail::Components& components, detail::StoreRecord& record) override {
        if (&alone_.allocator() != &components.allocator || alone_.column().size() != 0) {
            detail::fail<InvalidOperation>({"World::registerStore", record.key},
                                           "the factory's DenseStore must be empty and use the allocator it was given");
        }
        world_ = &components;
        record_ = &record;
    }

    detail::Components* world_ = nullptr;
    detail::StoreRecord* record_ = nullptr;
    detail::LoneStore alone_;
};

} // namespace gamekit
