#pragma once

#include "component_store.hpp"
#include "detail/stores/dense_values.hpp"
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
        : values_{allocator, detail::kValueType<T>, layout} {}

    /// A temporary allocator would dangle.
    explicit DenseStore(const EntityAllocator&&, StoreLayout = {}) = delete;

    /// Adds a value for a live id. Its address holds until it is removed.
    /// Throws StaleHandle for a retired id, DuplicateRegistration if the id already has one.
    T& add(EntityId id, T value) override { return *static_cast<T*>(values_.add(id, std::addressof(value))); }

    /// The value, or null if the id is stale or has none.
    [[nodiscard]] T* get(EntityId id) override { return static_cast<T*>(values_.find(id)); }

    /// The value, or null if the id is stale or has none.
    [[nodiscard]] const T* get(EntityId id) const { return static_cast<T*>(values_.find(id)); }

    /// The value. Throws StaleHandle for a retired id, MissingRegistration if the id has none.
    [[nodiscard]] T& getRequired(EntityId id) override { return *static_cast<T*>(values_.require(id)); }

    /// Removes the value and returns it, if there is one. No other value moves.
    std::optional<T> remove(EntityId id) override {
        std::optional<T> value;
        values_.remove(id, detail::ValueTaker::into(value));
        return value;
    }

    /// True only for a live id that has a value.
    [[nodiscard]] bool has(EntityId id) const override { return values_.find(id) != nullptr; }

    /// A copy of the ids that have a value, in ascending order.
    [[nodiscard]] std::vector<EntityId> snapshotIds() const override { return values_.ids(); }

    /// How many live ids have a value. Outside a World this counts them, in linear time.
    [[nodiscard]] std::size_t size() const override { return values_.size(); }

private:
    [[nodiscard]] std::optional<StoreLayout> denseLayout() const noexcept override {
        return values_.isPooled() ? StoreLayout::Pooled : StoreLayout::Paged;
    }

    void joinWorld(detail::Storage& storage, detail::StoreRecord& record) override {
        values_.joinWorld(storage, record);
    }

    detail::DenseValues values_;
};

} // namespace gamekit
