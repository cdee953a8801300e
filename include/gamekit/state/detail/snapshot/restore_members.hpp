#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "snapshot_data.hpp"

#include <cstring>

namespace gamekit::detail {

/// Puts the captured members back: ids, records, objects and hierarchy. `prepare` may fail and changes nothing.
class MemberRestorer {
public:
    [[nodiscard]] const Vector<std::uint32_t>& shapes() const noexcept { return shapes_; }

    void prepare(WorldCore& world, const SnapshotData& snapshot) {
        world_ = &world;
        members_ = &world.members;
        snapshot_ = &snapshot;
        foreign_ = snapshot.source != world.identity();
        inOwnPast_ = !foreign_ && (snapshot.epoch == members_->epoch ||
                                   (snapshot.epoch == restoredEpoch_ && snapshot.nextOrder < pastOrders_));
        translateShapesAndOrigins();
        members_->ids().reserveFor(snapshot.ids, members_->signatures.shapeCount());
        eachBit(snapshot.recordedBlocks, [&](std::uint32_t block) {
            members_->table.prepareRecords(block);
            for (StoreRecord* record : members_->signatures.shape(shapes_[snapshot.ids.blocks[block].shape]).stores) {
                if (!record->custom) {
                    record->column.prepare(block, 0); // disposal expects a page, even in an ignored store
                }
            }
        });
        compareMembers();
        prepareObjects();
    }

    /// Disposes the members of the abandoned future, after moving survivors out from under them.
    void removeDoomed(FirstError& errors) {
        if (members_->hasNested()) {
            members_->table.eachObject([&](Entity& entity) {
                const std::uint32_t index = indexOfMember(&entity);
                const std::uint32_t parent = indexOfMember(entity.parent());
                if (parent != kNoIndex && !testBit(doomed_, index) &&
                    (parents_[index] != parent || testBit(doomed_, parent))) {
                    Lifecycle::detach(entity, errors);
                }
            });
        }
        eachBit(doomed_, [&](std::uint32_t index) {
            if (members_->ids().isOccupied(index)) {
                members_->disposeUnguarded(members_->ids().idAt(index), errors);
            }
        });
    }

    /// Takes the snapshot's ids and records. Runs no users' code.
    void switchOver() noexcept {
        members_->ids().adopt(snapshot_->ids, shapes_);
        members_->nextOrder = snapshot_->nextOrder;
        ++members_->epoch;
        restoredEpoch_ = snapshot_->epoch;
        pastOrders_ = foreign_ ? 0 : snapshot_->nextOrder + 1;
        world_->saveIds = snapshot_->saveIds;
        eachBit(snapshot_->recordedBlocks, [&](std::uint32_t block) { writeRecords(block * kBlockSize); });
        eachBit(needObjects_, [&](std::uint32_t index) {
            if (members_->table.object(index) == nullptr) {
                // A returning member is activated once it is dressed.
                nodeOf(*objects_.back()).state = testBit(born_, index) ? EntityState::Detached : EntityState::Active;
                members_->bind(objects_.back(), members_->ids().idAt(index));
                objects_.pop_back();
            }
        });
    }

    void relink(FirstError& errors) {
        eachBit(snapshot_->inactive, [&](std::uint32_t index) {
            if (parents_[index] == kNoIndex) {
                Lifecycle::detach(object(index), errors); // on a root, this deactivates
            }
        });
        for (const Link& link : snapshot_->links) {
            Entity& child = object(link.child);
            if (child.parent() == nullptr) {
                Lifecycle::reparent(child, object(link.parent), errors);
            } else if (indexOfMember(members_->previousMemberSibling(child)) != link.previous) {
                Tree::moveToLast(child); // which displaces the siblings that follow, so they move too
            }
        }
    }

    void dressAndActivate(FirstError& errors) {
        const auto dress = [&](std::uint32_t index) {
            if (const Origin* origin = testBit(born_, index) ? snapshot_->originAt(index) : nullptr) {
                origin->dress(object(index), errors);
            }
        };
        eachBit(needObjects_, [&](std::uint32_t index) {
            if (object(index).parent() == nullptr) {
                dress(index);
            }
        });
        for (const Link& link : snapshot_->links) {
            dress(link.child);
        }
        eachBit(members_->table.inactive(), [&](std::uint32_t index) {
            if (object(index).parent() == nullptr && !testBit(snapshot_->inactive, index)) {
                Lifecycle::activate(object(index), errors);
            }
        });
    }

    void clear() noexcept { objects_.clear(); }

private:
    [[nodiscard]] Entity& object(std::uint32_t index) const noexcept { return *members_->table.object(index); }

    void translateShapesAndOrigins() {
        // Within one World, both tables only ever grow, so the numbers already agree.
        shapes_.clear();
        Vector<StoreRecord*> stores;
        for (const ComponentKeyBase* key : snapshot_->shapeKeys) {
            if (key == nullptr) {
                shapes_.push_back(foreign_ ? members_->signatures.shapeOf(std::exchange(stores, {}))
                                           : static_cast<std::uint32_t>(shapes_.size()));
            } else if (foreign_) {
                stores.push_back(&members_->stores.require("Schema::restore", *key));
            }
        }
        origins_.assign(1, 0);
        for (std::size_t position = 0; foreign_ && position < snapshot_->origins.size(); ++position) {
            origins_.push_back(world_->origins.numberOf(snapshot_->origins[position]));
        }
    }

    /// Finds who goes and who comes back. Everyone else survives.
    void compareMembers() {
        const IdPool& ids = members_->ids();
        const std::uint32_t count =
            ids.indexCount() > snapshot_->indexCount() ? ids.indexCount() : snapshot_->indexCount();
        doomed_.assign(count / kWordSize, 0);
        born_.assign(count / kWordSize, 0);
        for (std::uint32_t first = 0; first < count; first += kWordSize) {
            if (!foreign_ && first < ids.indexCount() && members_->table.hasRecords(first / kBlockSize) &&
                testBit(snapshot_->recordedBlocks, first / kBlockSize)) {
                compareWord(first);
            } else {
                doomed_[first / kWordSize] = occupiedSlots(ids.state(), first);
                born_[first / kWordSize] = occupiedSlots(snapshot_->ids, first);
            }
        }
    }

    static Word occupiedSlots(const IdState& ids, std::uint32_t first) noexcept {
        Word occupied = 0;
        for (std::uint32_t slot = 0; first < ids.stamps.size() && slot < kWordSize; ++slot) {
            occupied |= static_cast<Word>((ids.stamps[first + slot] & kTagMask) != 0) << slot;
        }
        return occupied;
    }

    void compareWord(std::uint32_t first) noexcept {
        const std::size_t word = first / kWordSize;
        const std::uint32_t* const now = &members_->ids().state().stamps[first];
        const std::uint32_t* const then = &snapshot_->ids.stamps[first];
        const auto replace = [&](std::size_t slot) {
            doomed_[word] |= (now[slot] & kTagMask) != 0 ? bitOf(slot) : 0;
            born_[word] |= (then[slot] & kTagMask) != 0 ? bitOf(slot) : 0;
        };
        if (std::memcmp(now, then, kWordSize * sizeof *now) != 0) {
            for (std::size_t group = 0; group < kWordSize; group += 4) {
                if (std::memcmp(now + group, then + group, 4 * sizeof *now) != 0) [[unlikely]] {
                    eachBitOf(differences(now + group, then + group) << group, 0, replace);
                }
            }
        }
        const RecordPage& page = members_->table.page(first / kBlockSize);
        if (!inOwnPast_ && page.versions[word % kBlockWords] != snapshot_->recordVersions[word]) {
            for (std::size_t slot = 0; slot < kWordSize; ++slot) {
                if (page.records[(first % kBlockSize) + slot].epoch != snapshot_->records[first + slot].epoch) {
                    replace(slot);
                }
            }
        }
    }

    /// A bit for each of four stamps that differ.
    static Word differences(const std::uint32_t* left, const std::uint32_t* right) noexcept {
        Word bits = 0;
        for (std::size_t slot = 0; slot < 4; ++slot) {
            bits |= static_cast<Word>(left[slot] != right[slot]) << slot;
        }
        return bits;
    }

    void prepareObjects() {
        needObjects_ = snapshot_->inactive;
        needObjects_.growTo(born_.size());
        const auto need = [&](std::uint32_t index) { needObjects_[index / kWordSize] |= bitOf(index); };
        bool hasTrees = members_->hasNested() || !snapshot_->links.empty();
        for (const Word word : snapshot_->inactive) {
            hasTrees = hasTrees || word != 0;
        }
        parents_.assign(hasTrees ? snapshot_->indexCount() : 0, kNoIndex);
        for (const Link& link : snapshot_->links) {
            parents_[link.child] = link.parent;
            need(link.child);
            need(link.parent);
        }
        if (!snapshot_->origins.empty()) {
            eachBit(born_, [&](std::uint32_t index) {
                if (const Origin* origin = snapshot_->originAt(index); origin != nullptr && !origin->dressers.empty()) {
                    need(index);
                }
            });
        }
        eachBit(needObjects_, [&](std::uint32_t index) {
            if (testBit(born_, index) || members_->table.object(index) == nullptr) {
                members_->table.prepareObjects(index / kBlockSize);
                objects_.push_back(makeEntity());
            }
        });
    }

    void writeRecords(std::uint32_t first) noexcept {
        RecordPage& page = members_->table.page(first / kBlockSize);
        if (!foreign_) {
            copyChangedRecords(page.records, page.versions, &snapshot_->records[first],
                               &snapshot_->recordVersions[first / kWordSize]);
            return;
        }
        for (std::uint32_t index = first; index < first + kBlockSize; ++index) {
            const MemberRecord& captured = snapshot_->records[index];
            members_->table.edit(page, index) = {captured.order, members_->epoch, origins_[captured.origin]};
        }
    }

    WorldCore* world_ = nullptr;
    Members* members_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    bool foreign_ = false;
    bool inOwnPast_ = false; // the World is known to descend from the snapshot, so an equal id is the same member
    std::uint32_t restoredEpoch_ = 0; // the last snapshot restored, and those before it in its epoch, are such a past
    std::uint64_t pastOrders_ = 0;
    Vector<std::uint32_t> shapes_;
    Vector<std::uint32_t> origins_; // for a foreign snapshot
    Vector<std::uint32_t> parents_; // by index, as captured; empty if no member is nested or inactive
    Vector<Word> doomed_;
    Vector<Word> born_;
    Vector<Word> needObjects_;
    Vector<EntityPtr> objects_;
};

} // namespace gamekit::detail
