#pragma once

#include "../../../core/detail/listener_list.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/value_taker.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../core/keys.hpp"
#include "../../component_store.hpp"
#include "../ids/blocks.hpp"
#include "../ids/page_versions.hpp"
#include "../links/relation.hpp"
#include "column.hpp"

#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

namespace gamekit::detail {

class EdgeStore;
class Signatures;

/// What an observer is told.
struct StoreEvent {
    EntityId id;
    void* value;
};

/// A value that comes with a spawn is known from its member's shape. One that comes later is marked: see Signatures.
enum class Arrival : bool { WithSpawn, Later };

/// One registered key of a World. Every value is added, overwritten and removed here. Nothing here tells observers
/// unasked, and adding needs the index to have been prepared.
class StoreRecord {
public:
    StoreRecord(const ComponentKeyBase& storeKey, const ValueType& type, Owned<UntypedStore> userStore)
        : column_{type, userStore->denseLayout().value_or(StoreLayout::Paged)}, custom_{!userStore->denseLayout()},
          paged_{!custom_ && !column_.isPooled()}, direct_{paged_ && type.plain}, key_{&storeKey},
          store_{std::move(userStore)} {}

    [[nodiscard]] const ComponentKeyBase& key() const noexcept { return *key_; }
    [[nodiscard]] UntypedStore& store() const noexcept { return *store_; }

    /// It stays empty for a custom store.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Column& column() const noexcept { return column_; }

    /// Its place in registration order.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint32_t ordinal() const noexcept { return ordinal_; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isCustom() const noexcept { return custom_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isPaged() const noexcept { return paged_; }

    /// Paged plain data that nobody observes: changing it runs no users' code.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isDirect() const noexcept { return direct_; }

    /// Null unless the store is a relation's. Such a store is paged, and never direct.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Relation* relation() const noexcept { return relation_.get(); }

    /// Call before it is registered.
    void becomeRelation(const RelationKey& key, const IdPool& ids);

    /// Null unless the store is an edge key's. Such a store is paged, and never direct.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE EdgeStore* edges() const noexcept { return edges_; }

    /// Call with its own store, before it is registered.
    void becomeEdges(EdgeStore& own) noexcept {
        edges_ = &own;
        direct_ = false;
    }

    /// Null unless the store is a const key's. Such a store is neither custom nor direct.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE PageVersions* versions() const noexcept { return versions_.get(); }

    /// Call before it is registered.
    void becomeConst() {
        versions_ = makeOwned<PageVersions>();
        direct_ = false;
    }

    /// For whoever writes to a value where it lies.
    GAMEKIT_DETAIL_HOT void touch(std::uint32_t index) const noexcept {
        if (versions_) [[unlikely]] {
            versions_->touch(index / kConstPageSize);
        }
    }

    /// The value of a live id, or null.
    [[nodiscard]] void* find(EntityId id) const {
        if (custom_) {
            return store_->getUntyped(id);
        }
        return column_.has(id.index()) ? column_.at(id.index()) : nullptr;
    }

    [[nodiscard]] bool has(EntityId id) const { return custom_ ? store_->has(id) : column_.has(id.index()); }
    [[nodiscard]] std::size_t size() const { return custom_ ? store_->size() : column_.size(); }

    /// After this, the store has room at the index, and for `count` values in all.
    void prepare(std::uint32_t index, Room room, std::size_t count = 1);

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool canMark(std::uint32_t index) const noexcept {
        return index / kBlockSize < marks_.size() && marks_[index / kBlockSize] != nullptr;
    }

    /// Where a value of paged plain data will lie. Hot paths find these before their first write, since a load may have
    /// to wait until the addresses of earlier writes are known.
    struct Vacancy {
        template <class T>
        GAMEKIT_DETAIL_HOT T& fill(std::uint32_t index, T& value) const noexcept {
            T* const built = ::new (static_cast<void*>(place)) T(std::move(value));
            column->show(*bits, index);
            return *built;
        }

        GAMEKIT_DETAIL_HOT void fillBytes(std::uint32_t index, const void* value, std::size_t size) const noexcept {
            copyValueBytes(place, value, size);
            column->show(*bits, index);
        }

        Column* column;
        std::byte* place;
        Word* bits;
    };

    /// The index's slot is in `within`, and its values take `size` bytes. The result must be filled.
    template <Arrival How>
    [[nodiscard]] GAMEKIT_DETAIL_HOT Vacancy claim(PageSlice within, std::uint32_t index, std::size_t size) noexcept {
        const Vacancy vacancy{&column_, within.at(index, size), &within.wordOf(index)};
        if constexpr (How == Arrival::Later) {
            mark(index);
        }
        return vacancy;
    }

    /// Adds paged plain data from its bytes.
    template <Arrival How>
    GAMEKIT_DETAIL_HOT void addBytes(PageSlice within, std::uint32_t index, const void* value) noexcept {
        const std::size_t size = column_.type().size;
        claim<How>(within, index, size).fillBytes(index, value, size);
    }

    /// Adds paged plain data that has been copied into the slots of one word.
    void addCopied(std::uint32_t word, Word added) noexcept;

    /// Adds a value to any kind of store, moving from `value`. It is marked if its block has marks for this store.
    void* add(EntityId id, void* value);

    /// Adds or overwrites a relation's target.
    GAMEKIT_DETAIL_HOT void relate(EntityId source, EntityId target) noexcept {
        unrelate(source.index());
        claim<Arrival::Later>(column_.sliceOf(source.index()), source.index(), sizeof target)
            .fill(source.index(), target);
        relation_->onRelated(source, target);
    }

    /// Removes a relation's target, if the source has one.
    GAMEKIT_DETAIL_HOT void unrelate(std::uint32_t source) noexcept {
        if (column_.has(source)) {
            relation_->onUnrelated(source, *column_.pagedAt<EntityId>(source));
            removePlain(source);
        }
    }

    /// Overwrites a value. One that has no assignment is rebuilt, and is gone if that throws.
    void* overwrite(EntityId id, void* current, void* value);

    GAMEKIT_DETAIL_HOT void overwriteBytes(PageSlice within, std::uint32_t index, const void* value) noexcept {
        copyValueBytes(within.at(index, column_.type().size), value, column_.type().size);
    }

    /// Copies plain data over neighbouring slots in one piece of a page, whether they have values or not.
    GAMEKIT_DETAIL_HOT void overwriteSlots(std::uint32_t first, const std::byte* values, std::size_t count) noexcept {
        const std::size_t size = column_.type().size;
        std::byte* const to = column_.page(first / kBlockSize).at(first, size);
        if (relation_) [[unlikely]] {
            retarget(first, values, count);
        } else {
            std::memcpy(to, values, count * size);
            for (std::uint32_t index = first - (first % kConstPageSize); versions_ && index < first + count;
                 index += kConstPageSize) {
                touch(index);
            }
        }
    }

    /// Removes a value that is present, handing it to `take` if there is one.
    void remove(EntityId id, const ValueTaker* take = nullptr);

    /// The word that has the index's bit, or one that is 0 and so is never written.
    [[nodiscard]] GAMEKIT_DETAIL_HOT Word& wordOrNone(std::uint32_t index) const noexcept {
        return index / kBlockSize < column_.blockCount() ? column_.wordOf(index) : Page{}.wordOf(0);
    }

    /// Removes paged plain data, if the index has any. Its bytes stay until the next addition.
    GAMEKIT_DETAIL_HOT void removePlain(std::uint32_t index) noexcept {
        if (index / kBlockSize < column_.blockCount()) [[likely]] {
            removePlain(column_.wordOf(index), index);
        }
    }
    GAMEKIT_DETAIL_HOT void removePlain(Word& bits, std::uint32_t index) noexcept { column_.hide(bits, index); }

    void notify(ListenerList& observers, EntityId id, FirstError& errors) const;

    void dropEmptyPages() noexcept { column_.dropEmptyPages(); }
    void shrinkToFit();

    ListenerList onAdded;
    ListenerList onRemoved;

private:
    friend Signatures; // which lends the marks, and keeps `direct_` true to the observers
    friend class StoreTable;

    GAMEKIT_DETAIL_HOT void mark(std::uint32_t index) noexcept {
        marks_[index / kBlockSize][index % kBlockSize] |= markBit_;
    }

    void retarget(std::uint32_t first, const std::byte* values, std::size_t count) noexcept;

    Column column_;
    Vector<std::uint16_t*> marks_; // by block
    std::uint16_t markBit_ = 0;
    bool custom_;
    bool paged_;
    bool direct_;
    std::uint32_t ordinal_ = 0;
    const ComponentKeyBase* key_;
    Owned<UntypedStore> store_;
    Owned<Relation> relation_;
    EdgeStore* edges_ = nullptr;
    Owned<PageVersions> versions_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "store_record.ipp"
#endif
