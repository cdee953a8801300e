#pragma once

#include "../storage.hpp"
#include "lone_store.hpp"

#include <cstddef>
#include <vector>

namespace gamekit::detail {

/// All of a DenseStore that doesn't depend on its type. The values are a World's once it has joined one.
class DenseValues {
public:
    DenseValues(const EntityAllocator& allocator, const ValueType& type, StoreLayout layout) noexcept
        : alone_{allocator, type, layout} {}
    GAMEKIT_DETAIL_NOINLINE ~DenseValues() = default;

    [[nodiscard]] bool isPooled() const noexcept { return alone_.column().isPooled(); }

    void joinWorld(Storage& storage, StoreRecord& record);

    void* add(EntityId id, void* value);

    void remove(EntityId id, ValueTaker take);

    [[nodiscard]] void* find(EntityId id) const noexcept;

    [[nodiscard]] void* require(EntityId id) const;

    [[nodiscard]] std::size_t size() const noexcept;

    [[nodiscard]] std::vector<EntityId> ids() const;

private:
    Storage* world_ = nullptr;
    StoreRecord* record_ = nullptr;
    LoneStore alone_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "dense_values.ipp"
#endif
