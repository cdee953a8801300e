#pragma once

#include "../../../core/detail/listener_list.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../core/keys.hpp"
#include "../../component_store.hpp"
#include "blocks.hpp"
#include "column.hpp"

#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

/// What an observer is told.
struct StoreEvent {
    EntityId id;
    void* value;
};

/// One registered key of a World.
struct StoreRecord {
    StoreRecord(const ComponentKeyBase& storeKey, const ValueType& type, Owned<UntypedStore> userStore)
        : column{type, userStore->denseLayout().value_or(StoreLayout::Paged)}, custom{!userStore->denseLayout()},
          paged{!custom && !column.isPooled()}, direct{paged && type.plain}, key{&storeKey},
          store{std::move(userStore)} {}

    /// The value of a live id, or null.
    [[nodiscard]] void* find(EntityId id) const {
        if (custom) {
            return store->getUntyped(id);
        }
        return column.has(id.index()) ? column.at(id.index()) : nullptr;
    }

    [[nodiscard]] bool has(EntityId id) const { return custom ? store->has(id) : column.has(id.index()); }
    [[nodiscard]] std::size_t size() const { return custom ? store->size() : column.size(); }

    void notify(ListenerList& observers, EntityId id, FirstError& errors) const {
        if (!observers.empty()) {
            errors.run([&] {
                if (const StoreEvent event{id, find(id)}; event.value != nullptr) {
                    observers.dispatch(&event, errors);
                }
            });
        }
    }

    void dropEmptyPages() noexcept {
        column.dropEmptyPages();
        marks = {}; // they are found again on the next put
    }

    Column column;                // stays empty for a custom store
    Vector<std::uint16_t*> marks; // by block: see Signatures
    std::uint16_t markBit = 0;
    bool custom;
    bool paged;
    bool direct; // paged plain data that nobody observes: changing it runs no users' code
    std::uint32_t ordinal = 0;
    const ComponentKeyBase* key;
    Owned<UntypedStore> store;
    ListenerList onAdded;
    ListenerList onRemoved;
};

} // namespace gamekit::detail
