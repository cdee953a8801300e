#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/lifetime.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// The store that a tracker watches, a word of 64 indices at a time. Once its World is gone, it reads as empty.
class TrackedStore : Pinned {
public:
    /// Lasts for one poll, and holds the guard. The store may be read only meanwhile.
    class Reading : Pinned {
    public:
        explicit Reading(TrackedStore& store)
            : store_{&store}, lock_{store.guardToHold(), StructuralGuard::Reason::Query} {
            store.open();
            store.isBeingRead_ = true;
        }
        ~Reading() { store_->isBeingRead_ = false; }

    private:
        TrackedStore* store_;
        StructuralGuard::ReadLock lock_;
    };

    TrackedStore(WorldCore& world, const ComponentKeyBase& key)
        : storage_{&world.storage}, origins_{&world.origins}, objects_{&world.objects}, world_{world.lifetime.watch()},
          site_{"ChangeTracker::poll", &key} {
        static_cast<void>(storage_->stores.require("ChangeTracker", key));
    }

    [[nodiscard]] const Site& site() const noexcept { return site_; }
    [[nodiscard]] std::size_t blockCount() const noexcept {
        return record_ != nullptr ? storage_->ids().blockCount() : 0;
    }

    /// The store's column, if its values lie in pages.
    [[nodiscard]] const Column* pagedColumn() const noexcept {
        return record_ != nullptr && record_->isPaged() ? &record_->column() : nullptr;
    }

    /// A bit for each word that has a value.
    [[nodiscard]] const Vector<Word>& summary() const noexcept {
        return record_ == nullptr || record_->isCustom() ? listedSummary_ : record_->column().summary();
    }

    [[nodiscard]] Word word(std::uint32_t number) const noexcept {
        return record_ == nullptr ? 0 : record_->isCustom() ? wordAt(listed_, number) : record_->column().word(number);
    }

    /// While this stays the same and is not 0, nobody has been born into the word. Unlike a value, an id can change
    /// only through the World. In the middle of a restore, though, ids and versions need not agree.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint64_t birthVersion(std::uint32_t number) const noexcept {
        return versionsHold_ && record_ != nullptr ? storage_->records.pages().version(number) : 0;
    }

    /// Those of a block that has a value, or null for all 0.
    [[nodiscard]] const Word* birthVersions(std::uint32_t block) const noexcept {
        return versionsHold_ ? storage_->records.pages().pages()[block].words : nullptr;
    }

    /// Those of a const key's store. Null for any other, and while the World calls back, as above.
    [[nodiscard]] const PageVersions* versions() const noexcept {
        return versionsHold_ && record_ != nullptr ? record_->versions() : nullptr;
    }

    // These take an index that has a value.

    [[nodiscard]] GAMEKIT_DETAIL_HOT EntityId idAt(std::uint32_t index) const noexcept {
        return storage_->ids().idAt(index);
    }
    /// What the member was made as. After a rollback, a member of another kind may be born with the same id.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t kindAt(std::uint32_t index) const noexcept {
        const Origin* const origin = origins_->find(storage_->records[index].origin);
        const Entity* const object = origin == nullptr ? objects_->objectAt(index) : nullptr;
        const auto type = reinterpret_cast<std::uintptr_t>(object != nullptr ? nodeOf(*object).type : nullptr);
        return static_cast<std::uint32_t>(storage_->shapeAt(index).digest +
                                          (origin != nullptr ? origin->digest : type));
    }

    [[nodiscard]] const void* find(EntityId id) const { return record_->find(id); }
    [[nodiscard]] Room roomAt(std::uint32_t index) const noexcept { return storage_->roomAt(index); }

private:
    StructuralGuard& guardToHold();

    void open();

    Storage* storage_;
    const Origins* origins_;
    const Objects* objects_;
    Lifetime::Watch world_;
    StructuralGuard guardOfNothing_; // stands in once the World is gone
    Site site_;
    const StoreRecord* record_ = nullptr;
    Vector<Word> listed_; // a custom store's indices
    Vector<Word> listedSummary_;
    bool versionsHold_ = false;
    bool isBeingRead_ = false;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "tracked_store.ipp"
#endif
