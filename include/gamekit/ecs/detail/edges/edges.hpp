#pragma once

// A World's edges, as its members have them: with the guard's checks.

#include "../../../core/keys.hpp"
#include "../storage.hpp"
#include "edge_store.hpp"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace gamekit::detail {

void setEdge(Storage& storage, const EdgeKeyBase& key, EntityId from, EntityId to, void* value);

void removeEdge(Storage& storage, const EdgeKeyBase& key, EntityId from, EntityId to);

template <class T>
[[nodiscard]] GAMEKIT_DETAIL_HOT T* getEdge(const Storage& storage, const EdgeKeyBase& key, EntityId from,
                                            EntityId to) {
    const StoreRecord* const record = storage.reach("World::getEdge", key, kAccessTo<T>);
    if (record == nullptr || !storage.ids().isAlive(from) || !storage.ids().isAlive(to)) {
        return nullptr;
    }
    const EdgeSet& edges = record->edges()->edges;
    const EdgeEntry* const entry = edges.lists().find(EdgeSide::From, from.index(), to.index());
    return entry != nullptr ? std::addressof(edges.at<T>(entry->cell)) : nullptr;
}

struct EdgesOf {
    const IdPool* ids = nullptr;
    const EdgeSet* edges = nullptr;
    EntityId member;
};

/// One member's edges on one side, in ascending order of their other ends. It borrows the World. A loop may change
/// anything: it goes on with whichever is next by then.
template <class T, EdgeSide Side>
class EdgeRange {
public:
    struct Edge {
        EntityId other;
        T& value; // NOLINT(cppcoreguidelines-avoid-const-or-ref-data-members)
    };

    class Iterator {
    public:
        using value_type = Edge;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;

        GAMEKIT_DETAIL_HOT explicit Iterator(EdgesOf whose) noexcept : whose_{whose} { moveTo(0); }

        GAMEKIT_DETAIL_HOT Edge operator*() const noexcept {
            return {whose_.ids->idAt(current_.other), whose_.edges->template at<T>(current_.cell)};
        }

        GAMEKIT_DETAIL_HOT bool operator==(const Iterator& other) const noexcept {
            return current_.other == other.current_.other;
        }

        GAMEKIT_DETAIL_HOT Iterator& operator++() noexcept {
            const bool unchanged = revision_ == whose_.edges->revision();
            if (unchanged && rest_.begin != rest_.end) [[likely]] {
                current_ = *rest_.begin++;
            } else if (unchanged && rest_.isLast) {
                current_.other = kNoIndex;
            } else {
                moveTo(current_.other + 1);
            }
            return *this;
        }

        Iterator operator++(int) noexcept {
            const Iterator before = *this;
            ++*this;
            return before;
        }

    private:
        GAMEKIT_DETAIL_HOT void moveTo(std::uint32_t index) noexcept {
            current_.other = kNoIndex;
            if (whose_.edges != nullptr && whose_.ids->isAlive(whose_.member)) {
                revision_ = whose_.edges->revision();
                if (rest_ = whose_.edges->lists().from(Side, whose_.member.index(), index); rest_.begin != rest_.end) {
                    current_ = *rest_.begin++;
                }
            }
        }

        EdgesOf whose_;
        EdgeEntry current_{kNoIndex, 0};
        EdgeLists::Stretch rest_;
        std::uint64_t revision_ = 0;
    };

    GAMEKIT_DETAIL_HOT EdgeRange(const char* operation, const Storage& storage, const EdgeKeyBase& key,
                                 EntityId member) {
        const StoreRecord* const record = storage.reach(operation, key, kAccessTo<T>);
        whose_ = {&storage.ids(), record != nullptr ? &record->edges()->edges : nullptr, member};
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT Iterator begin() const noexcept { return Iterator{whose_}; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept { return begin() == end(); }

    [[nodiscard]] std::size_t size() const noexcept {
        return empty() ? 0 : whose_.edges->lists().sizeOf(Side, whose_.member.index());
    }

private:
    EdgesOf whose_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "edges.ipp"
#endif
