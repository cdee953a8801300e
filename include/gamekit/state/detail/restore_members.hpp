#pragma once

#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/world_core.hpp"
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
                if (parent != NO_INDEX && !testBit(doomed_, index) &&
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
        world_->saveIds = snapshot_->saveIds;
        eachBit(snapshot_->recordedBlocks, [&](std::uint32_t block) { writeRecords(block * BLOCK_SIZE); });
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
            if (parents_[index] == NO_INDEX) {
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
        doomed_.assign(count / WORD_SIZE, 0);
        born_.assign(count / WORD_SIZE, 0);
        for (std::uint32_t first = 0; first < count; first += WORD_SIZE) {
            const bool comparable = !foreign_ && first < ids.indexCount() && first < snapshot_->indexCount() &&
                                    testBit(snapshot_->recordedBlocks, first / BLOCK_SIZE);
            if (!comparable || !isUnchanged(first)) {
                compareWord(first);
            }
        }
    }

    [[nodiscard]] bool isUnchanged(std::uint32_t first) const noexcept {
        const std::uint32_t* const stamps = &members_->ids().state().stamps[first];
        return std::memcmp(stamps, &snapshot_->ids.stamps[first], WORD_SIZE * sizeof *stamps) == 0 &&
               std::memcmp(&members_->table.record(first), &snapshot_->records[first],
                           WORD_SIZE * sizeof(MemberRecord)) == 0;
    }

    static Word occupiedSlots(const IdState& ids, std::uint32_t first) noexcept {
        Word occupied = 0;
        for (std::uint32_t slot = 0; first < ids.stamps.size() && slot < WORD_SIZE; ++slot) {
            occupied |= static_cast<Word>((ids.stamps[first + slot] & TAG_MASK) != 0) << slot;
        }
        return occupied;
    }

    void compareWord(std::uint32_t first) noexcept {
        const IdState& ids = members_->ids().state();
        const Word now = occupiedSlots(ids, first);
        const Word then = occupiedSlots(snapshot_->ids, first);
        Word surviving = 0;
        eachBitOf(foreign_ ? 0 : now & then, first / WORD_SIZE, [&](std::uint32_t index) {
            const bool same = ids.stamps[index] == snapshot_->ids.stamps[index] &&
                              members_->table.record(index).epoch == snapshot_->records[index].epoch;
            surviving |= same ? bitOf(index) : 0;
        });
        doomed_[first / WORD_SIZE] = now & ~surviving;
        born_[first / WORD_SIZE] = then & ~surviving;
    }

    void prepareObjects() {
        needObjects_ = snapshot_->inactive;
        needObjects_.growTo(born_.size());
        const auto need = [&](std::uint32_t index) { needObjects_[index / WORD_SIZE] |= bitOf(index); };
        bool hasTrees = members_->hasNested() || !snapshot_->links.empty();
        for (const Word word : snapshot_->inactive) {
            hasTrees = hasTrees || word != 0;
        }
        parents_.assign(hasTrees ? snapshot_->indexCount() : 0, NO_INDEX);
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
                members_->table.prepareObjects(index / BLOCK_SIZE);
                objects_.push_back(makeEntity());
            }
        });
    }

    void writeRecords(std::uint32_t first) noexcept {
        MemberRecord* const records = &members_->table.record(first);
        std::memcpy(records, &snapshot_->records[first], BLOCK_SIZE * sizeof(MemberRecord));
        for (std::uint32_t slot = 0; foreign_ && slot < BLOCK_SIZE; ++slot) {
            records[slot].epoch = members_->epoch;
            records[slot].origin = origins_[records[slot].origin];
        }
    }

    WorldCore* world_ = nullptr;
    Members* members_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    bool foreign_ = false;
    Vector<std::uint32_t> shapes_;
    Vector<std::uint32_t> origins_; // for a foreign snapshot
    Vector<std::uint32_t> parents_; // by index, as captured; empty if no member is nested or inactive
    Vector<Word> doomed_;
    Vector<Word> born_;
    Vector<Word> needObjects_;
    Vector<EntityPtr> objects_;
};

} // namespace gamekit::detail
