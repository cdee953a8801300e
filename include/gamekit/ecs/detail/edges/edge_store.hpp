#pragma once

#include "../../component_store.hpp"
#include "../../store_layout.hpp"
#include "../stores/store_record.hpp"
#include "edge_set.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace gamekit::detail {

/// A World's edges of one key. Its StoreRecord has a byte for each member that an edge leads from, which is what
/// queries see. Adding a value to that record adds an EdgeList's edges, and removing one removes those from the member.
///
/// The rest of the World reaches it by virtual calls, so that only a file with edges compiles them.
class EdgeStore : public UntypedStore {
public:
    explicit EdgeStore(const EdgeType& type) noexcept : edges{type} {}

    [[nodiscard]] bool has(EntityId id) const override;
    [[nodiscard]] std::vector<EntityId> snapshotIds() const override;
    [[nodiscard]] std::size_t size() const override;

    /// After this, `set` can't fail for these two, as one of `count` calls.
    virtual void prepare(EntityId from, EntityId to, std::size_t count);

    /// Likewise for adding an EdgeList to the record. It adds the list's length to `count`.
    virtual void prepareList(EntityId from, void* list, std::size_t& count);

    virtual void set(EntityId from, EntityId to, void* value) noexcept;
    virtual void remove(EntityId from, EntityId to) noexcept;
    virtual void removeAll(EdgeSide side, std::uint32_t member) noexcept;
    virtual void shrinkToFit() { edges.shrinkToFit(); }

    /// Brings the record in line, after `edges` has been assigned. It must have room.
    void showSources() noexcept;

    EdgeSet edges;

private:
    void* addUntyped(EntityId id, void* value) override;
    void* getUntyped(EntityId /*id*/) override { return nullptr; }
    void removeUntyped(EntityId id, const ValueTaker* /*take*/) override { removeAll(EdgeSide::From, id.index()); }
    [[nodiscard]] std::optional<StoreLayout> denseLayout() const noexcept override { return StoreLayout::Paged; }

    void joinWorld(Storage& storage, StoreRecord& record) override {
        storage_ = &storage;
        record_ = &record;
    }

    /// A list's targets are members, those that are being spawned with its own, or gone.
    [[nodiscard]] bool isOrWillBeMember(EntityId id) const noexcept;

    void removeEdge(std::uint32_t from, EdgeEntry edge) noexcept;

    Storage* storage_ = nullptr;
    StoreRecord* record_ = nullptr;
};

/// What a store that is not custom has allocated, with its edges.
inline std::size_t memoryUsedBy(const StoreRecord& record) noexcept {
    return record.column().memoryUsed() + (record.edges() != nullptr ? record.edges()->edges.memoryUsed() : 0);
}

} // namespace gamekit::detail
