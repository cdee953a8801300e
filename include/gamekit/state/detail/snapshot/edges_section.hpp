#pragma once

// The section of the state that has edges: a copy of each key's EdgeSet.

#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../ecs/detail/edges/edge_store.hpp"
#include "../../../ecs/detail/ids/scratch_bits.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "../../../values/detail/value_hash.hpp"
#include "../../../values/detail/value_text.hpp"
#include "../listed_edges.hpp"
#include "../schema_data.hpp"
#include "first_difference.hpp"
#include "ids_section.hpp"
#include "state_writer.hpp"

#include <cstdint>
#include <optional>

namespace gamekit::detail {

inline const TypeDescription& edgeValueOf(const char* operation, const SchemaEntry& entry) {
    return *entry.requireDescription(operation).element->parts[1].type;
}

inline EdgeStore& edgeStoreOf(const Storage& storage, const SchemaEntry& entry) noexcept {
    return *storage.stores.find(*entry.key)->edges();
}

/// An id that an EdgeList has twice, or null.
inline EntityId repeatedTargetOf(const EdgeType& type, void* list) {
    Vector<EntityId> targets(type.count(list));
    for (std::size_t position = 0; position < targets.size(); ++position) {
        type.at(list, position, targets[position]);
    }
    sortBy(targets);
    for (std::size_t next = 1; next < targets.size(); ++next) {
        if (targets[next] && targets[next] == targets[next - 1]) {
            return targets[next];
        }
    }
    return {};
}

class CapturedEdges {
public:
    struct OfKey {
        SchemaEntry entry;
        Owned<EdgeSet> edges;
    };

    CapturedEdges() = default;

    CapturedEdges(const CapturedEdges& other) {
        for (const OfKey& key : other) {
            keys_.push_back({key.entry, makeOwned<EdgeSet>(*key.edges)});
        }
    }

    CapturedEdges& operator=(const CapturedEdges&) = delete;
    ~CapturedEdges() = default;

    [[nodiscard]] const OfKey* begin() const noexcept { return keys_.begin(); }
    [[nodiscard]] const OfKey* end() const noexcept { return keys_.end(); }
    [[nodiscard]] std::size_t size() const noexcept { return keys_.size(); }

    [[nodiscard]] EdgeSet* find(const KeyBase& key) const noexcept {
        for (const OfKey& each : keys_) {
            if (each.entry.key == &key) {
                return each.edges.get();
            }
        }
        return nullptr;
    }

    /// Takes the Schema's keys. Those that it didn't have are empty.
    void list(const SchemaData& schema) {
        keys_.truncate(schema.edges.size());
        for (std::size_t position = 0; position < schema.edges.size(); ++position) {
            if (const SchemaEntry& entry = schema.edges[position];
                position == keys_.size() || keys_[position].entry.key != entry.key) {
                keys_.truncate(position);
                keys_.push_back({entry, makeOwned<EdgeSet>(*entry.edges)});
            }
        }
    }

    void capture(const SchemaData& schema, const Storage& storage) {
        list(schema);
        for (const OfKey& key : keys_) {
            key.edges->copy(edgeStoreOf(storage, key.entry).edges);
        }
    }

    /// Takes the edges of an EdgeList whose targets are live.
    void addList(const KeyBase& key, const IdPool& ids, std::uint32_t from, void* list) const {
        EdgeSet& edges = *find(key);
        for (std::size_t position = 0; position < edges.type().count(list); ++position) {
            EntityId to;
            if (void* const value = edges.type().at(list, position, to); to && ids.isAlive(to)) {
                edges.prepare(from, to.index());
                edges.set(from, to.index(), value);
            }
        }
    }

private:
    Vector<OfKey> keys_;
};

inline std::uint64_t digestOfEdges(const char* operation, const SchemaEntry& entry, const EdgeSet& edges,
                                   std::uint32_t tag) {
    const TypeDescription& type = edgeValueOf(operation, entry);
    const ValueWalk walk{{operation, entry.key}, tag};
    Hasher hasher;
    hasher.add(entry.key->label());
    edges.each([&](std::uint32_t from, std::uint32_t to, const void* value) {
        hasher.add((std::uint64_t{from} << 32) | to);
        hashValue(hasher, type, value, walk);
    });
    return hasher.digest();
}

inline void diffEdges(const CapturedIds& leftIds, const CapturedEdges& left, const CapturedIds& rightIds,
                      const CapturedEdges& right, FirstDifference& first) {
    for (const CapturedEdges::OfKey& key : left) {
        const TypeDescription& type = edgeValueOf("diff", key.entry);
        const EdgeSet* const sets[] = {key.edges.get(), right.find(*key.entry.key)};
        const ValueWalk walks[] = {{{"diff", key.entry.key}, leftIds.state().tag},
                                   {{"diff", key.entry.key}, rightIds.state().tag}};
        for (const std::size_t side : {0U, 1U}) {
            sets[side]->each([&](std::uint32_t from, std::uint32_t to, const void* value) {
                const EdgeEntry* const twin =
                    from < first.index() ? sets[1 - side]->lists().find(EdgeSide::From, from, to) : nullptr;
                std::optional<ValueDifference> difference;
                if (twin == nullptr && from < first.index()) {
                    const std::string text = valueText(type, value, walks[side]);
                    difference =
                        side == 0 ? ValueDifference{"", text, kAbsentText} : ValueDifference{"", kAbsentText, text};
                } else if (twin != nullptr && side == 0) {
                    difference = diffValues(type, value, sets[1]->at(twin->cell), walks[0], walks[1]);
                }
                if (difference) {
                    const std::string& inner = difference->field;
                    difference->field = join({"[", toText((side == 0 ? leftIds : rightIds).idAt(to)), "]",
                                              inner.empty() || inner[0] == '[' ? "" : ".", inner});
                    first.report(from, key.entry.key->label(), std::move(*difference));
                }
            });
        }
    }
}

/// Puts captured edges back. `prepare` may fail and changes nothing; `write` can't fail.
class EdgeRestorer {
public:
    void prepare(Storage& storage, const CapturedEdges& captured, const ScratchBits& doomed) {
        for (const CapturedEdges::OfKey& key : captured) {
            StoreRecord& record = *storage.stores.find(*key.entry.key);
            const EdgeLists& lists = key.edges->lists();
            for (std::uint32_t word = 0; word < lists.wordCount(); ++word) {
                if (const Word missing = lists.sourcesIn(word) & ~(record.column().word(word) & ~doomed.word(word));
                    missing != 0) {
                    storage.prepareValue(record, (word * kWordSize) + highestBit(missing));
                }
            }
            record.edges()->edges.reserveFor(*key.edges);
            copies_.push_back(key.entry.edges->value->plain ? nullptr : makeOwned<EdgeSet>(*key.edges));
        }
    }

    /// Call once the World has the snapshot's ids.
    void write(const Storage& storage, const CapturedEdges& captured) const noexcept {
        const Owned<EdgeSet>* copy = copies_.begin();
        for (const CapturedEdges::OfKey& key : captured) {
            EdgeStore& store = edgeStoreOf(storage, key.entry);
            const bool sameSources = store.edges.hasListsOf(*key.edges);
            store.edges.take(*copy ? **copy : *key.edges);
            if (++copy; !sameSources) {
                store.showSources();
            }
        }
    }

    /// Undoes what hooks have written since.
    static void rewrite(const Storage& storage, const CapturedEdges& captured, FirstError& errors) {
        for (const CapturedEdges::OfKey& key : captured) {
            EdgeSet& live = edgeStoreOf(storage, key.entry).edges;
            if (key.entry.edges->value->plain && !key.entry.hasCaches) {
                live.take(*key.edges);
                continue;
            }
            SchemaEntry one = key.entry;
            one.type = key.entry.edges->copyable;
            one.description = one.description != nullptr ? &edgeValueOf("", key.entry) : nullptr;
            live.lists().eachEdge([&](std::uint32_t /*from*/, EdgeEntry edge) {
                errors.run([&] { rewriteState(one, live.at(edge.cell), key.edges->at(edge.cell)); });
            });
        }
    }

    void clear() noexcept { copies_.clear(); }

private:
    Vector<Owned<EdgeSet>> copies_; // by key; null for plain values
};

} // namespace gamekit::detail
