#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../entity/entity.hpp"
#include "../objects/objects.hpp"

#include <cstdint>

namespace gamekit::detail {

/// The changes to the hierarchy that a batch has played so far, laid over the real one. Only what the batch touches
/// has an entry. Entries are numbered from 1, and 0 stands for none.
class PlannedTree {
public:
    struct Entry {
        Spot spot;
        EntityId id;                  // null while it is not a member
        std::uint32_t parent = 0;     // counts only after a move
        std::uint32_t lastMove = 0;   // the move that gave it `parent`
        std::uint32_t lastMoveIn = 0; // the latest move that made it a parent
        bool hasObject = false;
        bool mayHaveHooks = false;
        bool disposed = false;
        bool wasMember = false; // it has left this World in the batch
    };

    PlannedTree(const Storage& storage, Objects& objects) noexcept : storage_{&storage}, objects_{&objects} {}

    /// The reference holds until the next entry is made.
    [[nodiscard]] Entry& operator[](std::uint32_t number) noexcept { return entries_[number - 1]; }
    [[nodiscard]] const Entry& operator[](std::uint32_t number) const noexcept { return entries_[number - 1]; }

    /// True if no move has been played.
    [[nodiscard]] bool isReal() const noexcept { return moves_.empty(); }

    [[nodiscard]] std::uint32_t find(Spot spot) const noexcept {
        const bool ours = spot.world() == objects_;
        return index_.find(hashOf(spot), [&](std::uint32_t number) {
            const Spot& known = (*this)[number].spot;
            return ours ? known.world() == objects_ && known.index() == spot.index() : known.object() == spot.object();
        });
    }

    /// The entry of an object, of a member or of an index that the batch spawns.
    std::uint32_t entryOf(Spot spot) {
        if (const std::uint32_t known = spot ? find(spot) : 0; known != 0 || !spot) {
            return known;
        }
        index_.reserveMore();
        Entry& added = entries_.push_back({spot, {}});
        added.id = spot.world() == objects_ ? storage_->ids().upcomingIdAt(spot.index()) : EntityId{};
        if (const Entity* entity = spot.object()) {
            added.hasObject = true;
            added.mayHaveHooks = Objects::mayHaveHooks(*entity);
            added.disposed = nodeOf(*entity).disposing || entity->state() == EntityState::Disposed;
        }
        index_.add(hashOf(spot), static_cast<std::uint32_t>(entries_.size()));
        return static_cast<std::uint32_t>(entries_.size());
    }

    std::uint32_t parentOf(std::uint32_t child) {
        return (*this)[child].lastMove != 0 ? (*this)[child].parent : entryOf((*this)[child].spot.parent());
    }

    /// True if `entry` will be `top` or below it. It takes about the lesser of its depth and the subtree's size in
    /// steps.
    [[nodiscard]] bool contains(std::uint32_t top, std::uint32_t entry) {
        for (std::size_t climbed = 0; entry != top; entry = parentOf(entry)) {
            ++climbed;
            if (entry == 0 || ((climbed & (climbed - 1)) == 0 && gatherSubtree(top, climbed))) {
                return false;
            }
        }
        return true;
    }

    void move(std::uint32_t child, std::uint32_t parent) {
        moves_.push_back({child, parent != 0 ? (*this)[parent].lastMoveIn : 0});
        const auto number = static_cast<std::uint32_t>(moves_.size());
        (*this)[child].parent = parent;
        (*this)[child].lastMove = number;
        if (parent != 0) {
            (*this)[parent].lastMoveIn = number;
        }
    }

    /// Sets aside the objects that the entry and its ancestors will lack.
    void needObject(std::uint32_t entry) {
        for (; entry != 0 && !(*this)[entry].hasObject; entry = parentOf(entry)) {
            objects_->setAside((*this)[entry].spot.index());
            (*this)[entry].hasObject = true;
        }
    }

    /// The entries of `top` and of everything that will be below it, parents first. It holds until the next call.
    const Vector<std::uint32_t>& subtreeOf(std::uint32_t top) {
        gatherSubtree(top, ~std::size_t{0});
        return gathered_;
    }

    void clear() noexcept {
        for (; !entries_.empty(); entries_.pop_back()) {
            index_.remove(hashOf(entries_.back().spot), static_cast<std::uint32_t>(entries_.size()));
        }
        moves_.clear();
    }

private:
    struct Move {
        std::uint32_t child;
        std::uint32_t earlierMoveIn; // to the same parent
    };

    [[nodiscard]] std::size_t hashOf(Spot spot) const noexcept {
        return spot.world() == objects_ ? hashOfNumber(spot.index()) : hashOfAddress(spot.object());
    }

    /// False as soon as it has looked at more than `most`.
    bool gatherSubtree(std::uint32_t top, std::size_t most) {
        gathered_.assign(1, top);
        const auto consider = [&](std::uint32_t child, std::uint32_t move) {
            if ((*this)[child].lastMove == move) {
                gathered_.push_back(child);
            }
            return --most != 0;
        };
        for (std::size_t next = 0; next < gathered_.size(); ++next) {
            const Entry parent = (*this)[gathered_[next]];
            for (Spot child = Siblings::first(parent.spot); child; child = Siblings::next(child)) {
                if (!consider(entryOf(child), 0)) {
                    return false;
                }
            }
            for (std::uint32_t move = parent.lastMoveIn; move != 0; move = moves_[move - 1].earlierMoveIn) {
                if (!consider(moves_[move - 1].child, move)) {
                    return false;
                }
            }
        }
        return true;
    }

    const Storage* storage_;
    Objects* objects_;
    Vector<Entry> entries_;
    HashIndex<std::uint32_t> index_;
    Vector<Move> moves_;
    Vector<std::uint32_t> gathered_;
};

} // namespace gamekit::detail
