#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/unwind.hpp"
#include "../core/detail/value_taker.hpp"
#include "../core/entity_id.hpp"
#include "store_layout.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace gamekit {

namespace detail {

class Storage;
class StoreRecord;

/// A store as a World sees it, without its value type.
class UntypedStore : Pinned {
public:
    virtual ~UntypedStore() = default;

    [[nodiscard]] virtual bool has(EntityId id) const = 0;
    [[nodiscard]] virtual std::vector<EntityId> snapshotIds() const = 0;
    [[nodiscard]] virtual std::size_t size() const = 0;

private:
    friend Storage;
    friend StoreRecord;

    virtual void* addUntyped(EntityId id, void* value) = 0;
    virtual void* getUntyped(EntityId id) = 0;
    virtual void removeUntyped(EntityId id, const ValueTaker* take) = 0;

    /// A DenseStore answers these, and from then on keeps its values in the World's record.
    [[nodiscard]] virtual std::optional<StoreLayout> denseLayout() const noexcept { return std::nullopt; }
    virtual void joinWorld(Storage& /*storage*/, StoreRecord& /*record*/) {}
};

} // namespace detail

/// What a World needs from a store of `T`. Implement it where DenseStore doesn't suit, and hand it over through an
/// IComponentStoreFactory. A value must keep its address until it is removed.
template <class T>
class IComponentStore : public detail::UntypedStore {
public:
    /// Adds a value for a live id.
    virtual T& add(EntityId id, T value) = 0;

    /// The value, or null if the id has none.
    [[nodiscard]] virtual T* get(EntityId id) = 0;

    /// The value. Throws MissingRegistration if the id has none.
    [[nodiscard]] virtual T& getRequired(EntityId id) {
        T* value = get(id);
        if (value == nullptr) {
            detail::fail<MissingRegistration>({"IComponentStore::getRequired", nullptr, id},
                                              "the entity has no value in this store; use get where it may be absent");
        }
        return *value;
    }

    /// Removes the value and returns it, if there is one.
    virtual std::optional<T> remove(EntityId id) = 0;

    /// True if exactly this id has a value.
    [[nodiscard]] bool has(EntityId id) const override = 0;

    /// A copy of the ids that have a value. Queries sort it, so any order will do.
    [[nodiscard]] std::vector<EntityId> snapshotIds() const override = 0;

    /// How many ids have a value.
    [[nodiscard]] std::size_t size() const override = 0;

private:
    void* addUntyped(EntityId id, void* value) final {
        return std::addressof(add(id, std::move(*static_cast<T*>(value))));
    }

    void* getUntyped(EntityId id) final { return get(id); }

    void removeUntyped(EntityId id, const detail::ValueTaker* take) final {
        if (std::optional<T> value = remove(id); value.has_value() && take != nullptr) {
            (*take)(std::addressof(*value));
        }
    }
};

} // namespace gamekit
