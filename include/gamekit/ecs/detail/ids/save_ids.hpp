#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/share.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Ids that are live or captured.
template <class Ids>
concept KnowsLiveIds = requires(const Ids& ids, EntityId id) {
    { ids.isAlive(id) } -> std::same_as<bool>;
};

/// The durable names that a game gives to members. Copies share their table until one changes, so a snapshot costs
/// nothing; entries of dead members are ignored until the table is rebuilt, so disposal costs nothing either.
class SaveIds {
public:
    [[nodiscard]] std::string_view nameOfLive(EntityId id) const noexcept;

    template <KnowsLiveIds Ids>
    [[nodiscard]] std::string_view nameOf(const Ids& ids, EntityId id) const noexcept {
        return ids.isAlive(id) ? nameOfLive(id) : std::string_view{};
    }

    template <KnowsLiveIds Ids>
    [[nodiscard]] EntityId find(const Ids& ids, std::string_view name) const noexcept {
        const Table* const table = table_.get();
        const std::uint32_t number = table != nullptr ? table->numberOf(name) : 0;
        return number != 0 && ids.isAlive(table->entries[number - 1].id) ? table->entries[number - 1].id : EntityId{};
    }

    /// Names a live member. An empty name takes its name away.
    template <KnowsLiveIds Ids>
    void assign(const Ids& ids, EntityId id, std::string_view name) {
        const EntityId holder = find(ids, name);
        if (holder == id || (name.empty() && nameOfLive(id).empty())) {
            return;
        }
        if (holder) {
            fail<DuplicateRegistration>({"World::setSaveId", nullptr, id},
                                        {"entity ", toText(holder), " has the save id \"", name, "\"; choose another"});
        }
        Entry added{id, std::string{name}};
        if (const Table* const sole = table_.ifSole();
            sole == nullptr || sole->entries.size() == sole->entries.capacity()) {
            rebuild(ids);
        }
        Table& table = table_.ownOrRenew(); // it is the sole holder by now
        table.forget(table.numberOf(id));
        if (!added.name.empty()) {
            table.forget(table.numberOf(added.name)); // of a dead member
            table.add(std::move(added));
        }
    }

    /// Takes back any name that `assign` has just given, for a birth that failed.
    void withdraw(EntityId id) noexcept {
        if (Table* const table = table_.ifSole()) {
            table->forget(table->numberOf(id));
        }
    }

    /// Visits each named live member, in no fixed order.
    template <KnowsLiveIds Ids, class Visitor>
    void each(const Ids& ids, Visitor visit) const {
        for (std::size_t position = 0; table_.get() != nullptr && position < table_.get()->entries.size(); ++position) {
            if (const Entry& entry = table_.get()->entries[position]; ids.isAlive(entry.id)) {
                visit(entry.id, std::string_view{entry.name});
            }
        }
    }

    template <KnowsLiveIds Ids>
    void shrinkToFit(const Ids& ids) {
        if (table_.get() != nullptr) {
            rebuild(ids);
        }
    }

private:
    struct Entry {
        EntityId id;
        std::string name;
    };

    /// Entries are numbered from 1. It has room for as many as `entries` has.
    struct Table {
        static std::size_t hashOf(EntityId id) noexcept;
        static std::size_t hashOf(std::string_view name) noexcept;

        [[nodiscard]] std::uint32_t numberOf(EntityId id) const noexcept;

        [[nodiscard]] std::uint32_t numberOf(std::string_view name) const noexcept;

        void add(Entry entry) noexcept;

        void forget(std::uint32_t number) noexcept;

        Vector<Entry> entries;
        HashIndex<std::uint32_t> byId;
        HashIndex<std::uint32_t> byName;
    };

    template <KnowsLiveIds Ids>
    void rebuild(const Ids& ids) {
        std::size_t live = 0;
        each(ids, [&](EntityId, std::string_view) { ++live; });
        const std::size_t room = live + (live / 2) + 4;
        Share<Table> fresh;
        Table* const table = &fresh.ownOrRenew();
        table->entries.reserve(room);
        table->byId.reserveMore(room);
        table->byName.reserveMore(room);
        each(ids, [&](EntityId id, std::string_view name) { table->add({id, std::string{name}}); });
        table_ = std::move(fresh);
    }

    Share<Table> table_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "save_ids.ipp"
#endif
