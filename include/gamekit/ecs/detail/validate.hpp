#pragma once

// Checks the parts of an idle World against each other. It is for tests, and no other header includes it.

#include "../../core/detail/fail.hpp"
#include "../world.hpp"
#include "world_core.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::detail {

class Validator {
public:
    explicit Validator(const WorldCore& world) noexcept : world_{&world}, storage_{&world.storage} {}

    std::string run() {
        checkIds();
        for (std::uint32_t ordinal = 0; ordinal < storage_->stores.size(); ++ordinal) {
            checkStore(storage_->stores[ordinal]);
        }
        checkMembers();
        world_->objects.each([this](const Entity& entity) { checkObject(entity); });
        return problem_;
    }

private:
    /// Keeps the first failure, and returns `holds`.
    bool expect(bool holds, const char* what, std::size_t index = kNoIndex) {
        if (!holds && problem_.empty()) {
            problem_ = join({what, index != kNoIndex ? join({", at index ", toText(index)}) : std::string{}});
        }
        return holds;
    }

    [[nodiscard]] bool isLive(std::uint32_t index) const noexcept {
        return index < storage_->ids().indexCount() && storage_->ids().isOccupied(index);
    }

    void checkIds() {
        const IdPool& ids = storage_->ids();
        std::size_t live = 0;
        expect(ids.indexCount() == ids.blockCount() * kBlockSize, "the stamps don't cover the blocks");
        for (std::uint32_t block = 0; block < ids.blockCount(); ++block) {
            const IdBlock& own = ids.state().blocks[block];
            expect(own.freeWords == 0 || ids.nextIndex(own.shape) <= (block * kBlockSize) +
                                                                         (lowestBit(own.freeWords) * kWordSize) +
                                                                         lowestBit(own.free[lowestBit(own.freeWords)]),
                   "a shape overlooks a free index");
            for (std::uint32_t word = 0; word < kBlockWords; ++word) {
                const std::uint32_t first = (block * kBlockSize) + (word * kWordSize);
                expect((own.free[word] != 0) == ((own.freeWords & (1U << word)) != 0), "a wrong free summary", first);
                // The last word of a tail stands for the rest.
                for (std::uint32_t index = first;
                     (word <= own.reach || word == kBlockWords - 1) && index < first + kWordSize; ++index) {
                    const std::uint32_t stamp = ids.state().stamps[index];
                    expect(word < own.reach || stamp == own.tailStamp, "a block's tail is not all alike", index);
                    if (ids.isOccupied(index)) {
                        expect((own.free[word] & bitOf(index)) == 0, "a live index is free", index);
                        ++live;
                    } else if (word < own.reach) {
                        expect(!storage_->hierarchy.isLinked(index), "a free index has links", index);
                    }
                }
            }
        }
        expect(live == ids.liveCount(), "the count of live ids is wrong");
    }

    void checkStore(const StoreRecord& record) {
        const Column& column = record.column();
        expect(!record.isDirect() || (record.isPaged() && record.onAdded.empty() && record.onRemoved.empty()),
               "an observed store counts as direct");
        std::size_t count = 0;
        for (std::uint32_t word = 0; word < column.summary().size() * kWordSize; ++word) {
            expect((column.word(word) != 0) == testBit(column.summary(), word), "a wrong summary bit",
                   std::size_t{word} * kWordSize);
            eachBitOf(column.word(word), word, [&](std::uint32_t index) {
                ++count;
                if (expect(isLive(index), "a free index has a value", index)) {
                    expect(column.hasSlot(index), "a value has no slot", index);
                    expect(storage_->shapeAt(index).has(record) || Signatures::isMarked(record, index),
                           "a value is neither marked nor in its member's shape", index);
                    expect(record.isDirect() || !storage_->signatures.isDirect(index, storage_->shapeAt(index)),
                           "a member with an indirect value counts as direct", index);
                }
            });
        }
        expect(count == column.size(), "the count of a store's values is wrong");
        if (record.relation() != nullptr) {
            checkRelation(*record.relation(), count);
        } else if (record.edges() != nullptr) {
            checkEdges(record.edges()->edges, column);
        }
    }

    void checkRelation(const Relation& relation, std::size_t sourceCount) {
        const IdPool& ids = storage_->ids();
        std::size_t listed = 0;
        ids.eachLive([&](std::uint32_t index) {
            EntityId previous;
            relation.eachSource(ids.idAt(index), [&](EntityId source) {
                expect(ids.isAlive(source) && relation.targetOf(source.index()) == ids.idAt(index) && previous < source,
                       "a target's list of sources is wrong", index);
                previous = source;
                ++listed;
            });
        });
        expect(listed == sourceCount, "some sources are in no live target's list");
    }

    void checkEdges(const EdgeSet& edges, const Column& shown) {
        const EdgeLists& lists = edges.lists();
        std::size_t listed = 0;
        storage_->ids().eachLive([&](std::uint32_t index) {
            expect(shown.has(index) == (lists.sizeOf(EdgeSide::From, index) != 0), "queries miss an edge's source",
                   index);
            for (const EdgeSide side : {EdgeSide::From, EdgeSide::To}) {
                std::uint32_t next = 0;
                lists.each(side, index, [&](EdgeEntry edge) {
                    const EdgeEntry* const twin = lists.find(opposite(side), edge.other, index);
                    expect(edge.other >= next && twin != nullptr && twin->cell == edge.cell,
                           "a member's list of edges is wrong", index);
                    next = edge.other + 1;
                    ++listed;
                });
            }
        });
        expect(listed == lists.entryCount(), "an edge's end is not alive");
    }

    void checkMembers() {
        const Hierarchy& hierarchy = storage_->hierarchy;
        std::size_t children = 0;
        std::size_t reached = 0;
        storage_->ids().eachLive([&](std::uint32_t index) {
            if (expect(storage_->records.pages().pages().hasSlot(index), "a member has no record", index)) {
                const std::uint32_t origin = storage_->records[index].origin;
                expect(origin == 0 || world_->origins.find(origin) != nullptr, "a member's origin is gone", index);
                children += checkChildren(index);
                checkActivity(index);
            }
        });
        expect(children == hierarchy.childCount(), "the count of children is wrong");
        if (problem_.empty()) {
            storage_->ids().eachLive([&](std::uint32_t index) {
                if (hierarchy.parentOf(index) == kNoIndex) {
                    hierarchy.parentsFirst(index, [&](std::uint32_t) { ++reached; });
                }
            });
            expect(reached == storage_->ids().liveCount(), "some members are below no root");
        }
        std::size_t inactive = 0;
        storage_->activity.eachWord([&](std::uint32_t number, Activity::Bits bits) {
            inactive += static_cast<std::size_t>(std::popcount(bits.inactive));
            eachBitOf(bits.inactive, number,
                      [&](std::uint32_t index) { expect(isLive(index), "a free index is inactive", index); });
        });
        expect(inactive == storage_->activity.inactiveCount(), "the count of inactive members is wrong");
    }

    /// Returns how many there are.
    std::size_t checkChildren(std::uint32_t parent) {
        const Hierarchy& hierarchy = storage_->hierarchy;
        std::size_t count = 0;
        std::uint32_t previous = kNoIndex;
        for (std::uint32_t child = hierarchy.firstChildOf(parent); child != kNoIndex; child = hierarchy.nextOf(child)) {
            if (!expect(isLive(child) && hierarchy.parentOf(child) == parent && hierarchy.previousOf(child) == previous,
                        "a child's links disagree with its parent's list", child)) {
                return count;
            }
            expect(previous == kNoIndex || storage_->records[previous].place < storage_->records[child].place,
                   "siblings are not in the order of their places", child);
            expect(storage_->records[child].place < storage_->records.counters().nextChildPlace,
                   "a child's place is still to be issued", child);
            previous = child;
            ++count;
        }
        expect(hierarchy.lastChildOf(parent) == previous, "a parent's last child is wrong", parent);
        return count;
    }

    void checkActivity(std::uint32_t index) {
        const Activity& activity = storage_->activity;
        const std::uint32_t parent = storage_->hierarchy.parentOf(index);
        if (parent == kNoIndex) {
            expect(!activity.isSwitchedOff(index), "a root is switched off", index);
            expect(activity.isActive(index) != activity.isDetached(index), "a root is attached", index);
        } else {
            expect(activity.isActive(index) == (activity.isActive(parent) && !activity.isSwitchedOff(index)),
                   "a child's activity doesn't follow from its parent's", index);
            expect(!activity.isDetached(index) || activity.isDetached(parent), "a detached child of an attached parent",
                   index);
        }
    }

    void checkObject(const Entity& entity) {
        const Objects& objects = world_->objects;
        const EntityNode& node = nodeOf(entity);
        const std::uint32_t index = node.id.index();
        if (!expect(objects.owns(entity) && storage_->ids().isAlive(node.id) && objects.objectAt(index) == &entity,
                    "an object is not paired with its id", index)) {
            return;
        }
        const std::uint32_t parent = storage_->hierarchy.parentOf(index);
        expect(parent == kNoIndex ? node.parent == nullptr
                                  : node.parent != nullptr && node.parent == objects.objectAt(parent),
               "an object's parent is not that of its member", index);
        expect(node.state.get() == objects.stateOf(index) && node.state.isSwitchedOff() == objects.isSwitchedOff(index),
               "an object's state is not that of its member", index);
        for (const Entity* child = node.firstUnowned; child != nullptr; child = nodeOf(*child).nextUnowned) {
            const Entity* const next = nodeOf(*child).nextUnowned;
            expect(nodeOf(*child).parent == &entity && nodeOf(*child).owner == nullptr &&
                       (next == nullptr || nodeOf(*child).place < nodeOf(*next).place),
                   "an object's unowned children are out of order", index);
        }
    }

    const WorldCore* world_;
    const Storage* storage_;
    std::string problem_;
};

/// The first disagreement between a World's bits, summaries, marks, counts and links. Empty if there is none.
inline std::string validate(const World& world) {
    return Validator{WorldAccess::core(world)}.run();
}

} // namespace gamekit::detail
