#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "id_pool.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// The durable names that a game gives to members. Copies share their table until one changes, so a snapshot costs
/// nothing; entries of dead members are ignored until the table is rebuilt, so disposal costs nothing either.
class SaveIds {
public:
    [[nodiscard]] std::string_view nameOf(const IdPool& ids, EntityId id) const noexcept {
        return ids.isAlive(id) ? nameOfLive(id) : std::string_view{};
    }

    [[nodiscard]] std::string_view nameOfLive(EntityId id) const noexcept {
        const Entry* entry = findById(id);
        return entry != nullptr ? entry->name : std::string_view{};
    }

    [[nodiscard]] EntityId find(const IdPool& ids, std::string_view name) const noexcept {
        const Entry* entry = probe(&Table::byName, std::hash<std::string_view>{}(name), [&](const Entry& candidate) {
            return ids.isAlive(candidate.id) && candidate.name == name;
        });
        return entry != nullptr ? entry->id : EntityId{};
    }

    /// Names a live member. An empty name takes its name away.
    void assign(const IdPool& ids, EntityId id, std::string_view name) {
        const EntityId holder = find(ids, name);
        if (holder == id || (name.empty() && findById(id) == nullptr)) {
            return;
        }
        if (holder) {
            fail<DuplicateRegistration>({"World::setSaveId", nullptr, id},
                                        {"entity ", toText(holder), " has the save id \"", name, "\"; choose another"});
        }
        Entry added{id, std::string{name}};
        if (!table_ || table_.use_count() > 1 || 2 * table_->entries.size() >= table_->byId.size()) {
            rebuild(ids);
        }
        if (Entry* former = findById(id)) {
            former->id = {};
        }
        if (!name.empty()) {
            table_->add(std::move(added));
        }
    }

    /// Visits each named live member, in no fixed order.
    template <class Visitor>
    void each(const IdPool& ids, Visitor visit) const {
        each([&](EntityId id) { return ids.isAlive(id); }, visit);
    }

    template <std::predicate<EntityId> IsAlive, class Visitor>
    void each(IsAlive isAlive, Visitor visit) const {
        for (std::size_t position = 0; table_ && position < table_->entries.size(); ++position) {
            if (const Entry& entry = table_->entries[position]; isAlive(entry.id)) {
                visit(entry.id, std::string_view{entry.name});
            }
        }
    }

    void shrinkToFit(const IdPool& ids) {
        if (table_) {
            rebuild(ids);
        }
    }

private:
    struct Entry {
        EntityId id;
        std::string name;
    };

    struct Table {
        void add(Entry entry) noexcept {
            entries.push_back(std::move(entry)); // reserved by rebuild
            index(byId, std::hash<EntityId>{}(entries.back().id));
            index(byName, std::hash<std::string_view>{}(entries.back().name));
        }

        void index(Vector<std::uint32_t>& places, std::size_t hash) const noexcept {
            while (places[hash % places.size()] != 0) {
                ++hash;
            }
            places[hash % places.size()] = static_cast<std::uint32_t>(entries.size());
        }

        Vector<Entry> entries;
        Vector<std::uint32_t> byId; // open addressing: 1 + a position in `entries`, or 0
        Vector<std::uint32_t> byName;
    };

    template <class Matches>
    Entry* probe(Vector<std::uint32_t> Table::* index, std::size_t hash, Matches matches) const noexcept {
        if (table_) {
            const Vector<std::uint32_t>& places = (*table_).*index;
            for (; places[hash % places.size()] != 0; ++hash) {
                if (Entry& entry = table_->entries[places[hash % places.size()] - 1]; matches(entry)) {
                    return &entry;
                }
            }
        }
        return nullptr;
    }

    [[nodiscard]] Entry* findById(EntityId id) const noexcept {
        return probe(&Table::byId, std::hash<EntityId>{}(id), [&](const Entry& entry) { return entry.id == id; });
    }

    void rebuild(const IdPool& ids) {
        std::size_t live = 0;
        each(ids, [&](EntityId, std::string_view) { ++live; });
        const std::size_t places = std::bit_ceil((3 * live) + 8);
        auto table = makeShared<Table>();
        table->entries.reserve(places / 2);
        table->byId.growTo(places);
        table->byName.growTo(places);
        each(ids, [&](EntityId id, std::string_view name) { table->add({id, std::string{name}}); });
        table_ = std::move(table);
    }

    std::shared_ptr<Table> table_;
};

} // namespace gamekit::detail
