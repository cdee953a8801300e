#pragma once

#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/ids/scratch_bits.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../entity/detail/lifecycle.hpp"
#include "snapshot_data.hpp"
#include "turnover.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Takes the trees of a World through a restore, with the hooks that this makes due. The links themselves are copied
/// as data; this sees to it that nobody has a parent to lose by then, and that objects and activity follow.
///
/// A *mover* is a survivor whose parent changes. One that is an active root stays so until its turn to be attached, and
/// then gets the hooks of a reparent. `prepare` may fail, and changes nothing that can be seen.
class TreeRestorer {
public:
    /// `newcomers` are the returning members that get objects with parts.
    void prepare(WorldCore& world, const SnapshotData& snapshot, Source source, const Turnover& turnover,
                 const ScratchBits& newcomers) {
        world_ = &world;
        snapshot_ = &snapshot;
        turnover_ = &turnover;
        for (ScratchBits* set : {&movers_, &held_, &waiting_, &seen_}) {
            set->clear();
        }
        dressed_.clear();
        ordered_.clear();
        if (world.objects.mayHaveAny()) {
            turnover.doomed().each([&](std::uint32_t index) {
                if (Entity* object = world.objects.objectAt(index); object != nullptr && !isDoomed(parentNow(index))) {
                    world.objects.prepareDisposal(*object);
                }
            });
        }
        if (source == Source::Own) {
            findMovers();
        }
        findDressed(newcomers);
        setObjectsAside();
        findOrder();
    }

    /// Disposes the members of the abandoned future, after moving survivors out from under them.
    void removeDoomed(FirstError& errors) {
        movers_.each([&](std::uint32_t index) {
            if (parentNow(index) != kNoIndex) {
                cutLoose(index, errors);
            }
        });
        const IdPool& ids = world_->storage.ids();
        turnover_->doomed().each([&](std::uint32_t index) {
            if (ids.isOccupied(index)) {
                world_->disposal.disposeUnguarded(ids.idAt(index), errors);
            }
        });
    }

    /// Follows the links that have just been copied. Returning trees start out inactive. Runs no users' code.
    void mirrorActivity() {
        const CapturedActivity& activity = snapshot_->activity;
        if (snapshot_->hierarchy.childCount() != 0 || !activity.isAllActive()) {
            turnover_->returning().each([&](std::uint32_t index) {
                if (world_->storage.hierarchy.isLinked(index) ||
                    (activity.word(index / kWordSize).inactive & bitOf(index)) != 0) {
                    assumeInactive(index);
                }
            });
        }
        for (const std::uint32_t index : dressed_) {
            assumeInactive(index);
        }
        movers_.each([&](std::uint32_t index) {
            if (Storage& storage = world_->storage; storage.activity.isActive(index)) {
                storage.hierarchy.unlink(index);
                storage.records.place(index,
                                      storage.records.counters().nextRootPlace + index); // after the lasting roots
            }
        });
    }

    /// Builds the objects that are still needed, and gives those of the movers their parents. Runs no users' code.
    void mirrorObjects(FirstError& errors) {
        for (const std::uint32_t index : dressed_) {
            errors.run([&] { world_->objects.obtain(index); });
        }
        movers_.each([&](std::uint32_t index) { mirrorParent(index, errors); });
    }

    /// Deactivates what was inactive, and then attaches the movers. One with nobody returning below it activates too.
    void attach(FirstError& errors) {
        world_->storage.activity.eachWord([&](std::uint32_t number, Activity::Bits now) {
            eachBitOf(now.switchedOff & ~snapshot_->activity.word(number).switchedOff, number,
                      [&](std::uint32_t index) { Lifecycle::assumeSwitch(spotAt(index), false); });
        });
        snapshot_->activity.eachWord([&](std::uint32_t number, Activity::Bits then) {
            const Activity::Bits now = world_->storage.activity.word(number);
            eachBitOf((then.inactive & ~now.inactive) | (then.switchedOff & ~now.switchedOff), number,
                      [&](std::uint32_t index) {
                          if (parentThen(index) == kNoIndex ||
                              ((then.switchedOff & bitOf(index)) != 0 && parentNow(index) != kNoIndex)) {
                              Lifecycle::setActive(spotAt(index), false, errors);
                          }
                      });
        });
        for (const std::uint32_t index : ordered_) {
            if (movers_.test(index) && world_->storage.activity.isActive(index)) {
                linkRoot(index, errors);
            }
            if (const std::uint32_t parent = parentNow(index); movers_.test(index) && parent != kNoIndex) {
                const bool activating = world_->storage.activity.isActive(parent) && !waiting_.test(index);
                Lifecycle::enter(spotAt(index), activating, errors,
                                 [this](Spot below) { return below.world() != nullptr && held_.test(below.index()); });
                held_.flip(index);
            }
        }
    }

    void dressAndActivate(FirstError& errors) {
        for (const std::uint32_t index : dressed_) {
            if (parentNow(index) == kNoIndex) {
                dress(index, errors);
            }
        }
        for (const std::uint32_t index : ordered_) {
            if (!movers_.test(index)) {
                dress(index, errors);
            }
        }
        const Activity& activity = world_->storage.activity;
        activity.eachWord([&](std::uint32_t number, Activity::Bits now) {
            eachBitOf(now.inactive & ~snapshot_->activity.word(number).inactive, number, [&](std::uint32_t index) {
                const std::uint32_t parent = parentNow(index);
                if (!activity.isActive(index) && (parent == kNoIndex || activity.isActive(parent))) {
                    Lifecycle::activate(spotAt(index), errors);
                }
            });
        });
    }

private:
    [[nodiscard]] Spot spotAt(std::uint32_t index) const noexcept { return world_->objects.spotAt(index); }
    [[nodiscard]] bool isDoomed(std::uint32_t index) const noexcept { return turnover_->doomed().test(index); }

    [[nodiscard]] std::uint32_t parentNow(std::uint32_t index) const noexcept {
        return world_->storage.hierarchy.parentOf(index);
    }
    [[nodiscard]] std::uint32_t parentThen(std::uint32_t index) const noexcept {
        return snapshot_->hierarchy.parentOf(index);
    }

    void findMovers() {
        const Storage& storage = world_->storage;
        if (storage.hierarchy.childCount() == 0 && snapshot_->hierarchy.childCount() == 0) {
            return;
        }
        snapshot_->ids.pages().eachChanged(
            storage.ids().versions(), Source::Own, [&](std::uint32_t block, const IdPage*) {
                const std::uint32_t reach = block < storage.ids().blockCount() ? storage.ids().block(block).reach : 0;
                for (std::uint32_t word = block * kBlockWords; word < (block * kBlockWords) + reach; ++word) {
                    if (storage.hierarchy.pages().version(word) != snapshot_->hierarchy.pages().version(word)) {
                        findMoversIn(word);
                    }
                }
            });
    }

    void findMoversIn(std::uint32_t word) {
        for (std::uint32_t index = word * kWordSize; index < (word + 1) * kWordSize; ++index) {
            const std::uint32_t parent = parentNow(index);
            if ((parent != parentThen(index) || isDoomed(parent)) && world_->storage.ids().isOccupied(index) &&
                !isDoomed(index)) {
                movers_.set(index);
                held_.set(index);
            }
        }
    }

    void findDressed(const ScratchBits& newcomers) {
        const CapturedRecords& records = snapshot_->records;
        if (records.origins().empty() && movers_.isUntouched() && newcomers.isUntouched()) {
            return;
        }
        turnover_->returning().each([&](std::uint32_t index) {
            if (const Origin* origin = records.find(records[index].origin);
                newcomers.test(index) || (origin != nullptr && !origin->dressers.empty())) {
                dressed_.push_back(index);
            }
            if (!movers_.isUntouched()) {
                markUpwards(waiting_, parentThen(index), [](std::uint32_t) { return true; });
            }
        });
    }

    /// Marks a captured member and its ancestors for as long as they are unmarked and `goOn`.
    template <class Predicate>
    void markUpwards(ScratchBits& marks, std::uint32_t index, Predicate goOn) {
        for (; index != kNoIndex && !marks.test(index) && goOn(index); index = parentThen(index)) {
            marks.set(index);
        }
    }

    void setObjectsAside() {
        Objects& objects = world_->objects;
        const auto need = [&](std::uint32_t from) {
            markUpwards(seen_, from, [&](std::uint32_t index) {
                const bool lacking = turnover_->returning().test(index) || objects.objectAt(index) == nullptr;
                if (lacking) {
                    objects.setAside(index);
                }
                return lacking;
            });
        };
        for (const std::uint32_t index : dressed_) {
            need(index);
        }
        movers_.each(
            [&](std::uint32_t index) { need(objects.objectAt(index) != nullptr ? parentThen(index) : kNoIndex); });
        seen_.clear();
    }

    /// Lists the nested movers and the nested members to dress, tree by tree and parents first.
    void findOrder() {
        bool ordered = !dressed_.empty() || world_->objects.mayHaveAny();
        movers_.each([&](std::uint32_t index) { ordered = ordered || parentNow(index) == kNoIndex; });
        if (!ordered) { // no hook can tell the order, and no root has to find its siblings
            movers_.each([this](std::uint32_t index) { ordered_.push_back(index); });
            return;
        }
        roots_.clear();
        const auto involve = [this](std::uint32_t from) {
            markUpwards(seen_, parentThen(from) != kNoIndex ? from : kNoIndex, [this](std::uint32_t index) {
                if (parentThen(index) == kNoIndex) {
                    roots_.push_back(index);
                }
                return true;
            });
        };
        movers_.each(involve);
        for (const std::uint32_t index : dressed_) {
            involve(index);
        }
        sortBy(roots_);
        const CapturedHierarchy& hierarchy = snapshot_->hierarchy;
        for (const std::uint32_t root : roots_) {
            for (std::uint32_t at = hierarchy.following(root, root); at != kNoIndex;
                 at = hierarchy.following(root, at, seen_.test(at))) {
                if (movers_.test(at) || (seen_.test(at) && turnover_->returning().test(at))) {
                    ordered_.push_back(at);
                }
            }
        }
    }

    /// Detaches a mover. Those below it have had their hooks by then, and are cut from the bottom, which is linear.
    void cutLoose(std::uint32_t top, FirstError& errors) {
        Lifecycle::detach(spotAt(top), errors);
        world_->storage.hierarchy.childrenFirst(top, [&](std::uint32_t index) {
            if (index != top && movers_.test(index)) {
                Tree::unlink(spotAt(index));
                Lifecycle::assumeSwitch(spotAt(index), false);
            }
        });
    }

    void mirrorParent(std::uint32_t mover, FirstError& errors) {
        Entity* const object = world_->objects.objectAt(mover);
        if (const std::uint32_t parent = parentNow(mover); object != nullptr && parent != kNoIndex) {
            // This allocates only if a hook has asked for the mover's object since `prepare`.
            errors.run([&] { Tree::mirrorParent(*object, &world_->objects.obtain(parent)); });
            if (object->parent() == nullptr) {
                world_->storage.unlink(mover);
            }
        }
    }

    /// Deactivates a mover that is an active root, and puts it among its siblings. Those before it are there by now.
    void linkRoot(std::uint32_t mover, FirstError& errors) {
        Lifecycle::deactivate(spotAt(mover), errors);
        Storage& storage = world_->storage;
        const std::uint32_t parent = parentThen(mover);
        std::uint32_t previous = snapshot_->hierarchy.previousOf(mover);
        while (previous != kNoIndex && parentNow(previous) != parent) { // unless memory ran out
            previous = snapshot_->hierarchy.previousOf(previous);
        }
        storage.hierarchy.link(mover, parent,
                               previous != kNoIndex ? storage.hierarchy.nextOf(previous)
                                                    : storage.hierarchy.firstChildOf(parent));
        storage.records.place(mover, snapshot_->records[mover].place);
        mirrorParent(mover, errors);
        const bool off = (snapshot_->activity.word(mover / kWordSize).switchedOff & bitOf(mover)) != 0;
        Lifecycle::assumeSwitch(spotAt(mover), off && parentNow(mover) != kNoIndex);
    }

    void assumeInactive(std::uint32_t index) const noexcept {
        world_->objects.setState(index, parentNow(index) != kNoIndex ? EntityState::Attached : EntityState::Detached);
    }

    void dress(std::uint32_t index, FirstError& errors) const {
        const Origin* const origin = snapshot_->records.find(snapshot_->records[index].origin);
        if (Entity* const object = world_->objects.objectAt(index); object != nullptr && origin != nullptr) {
            origin->dress(*object, errors);
        }
    }

    WorldCore* world_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    const Turnover* turnover_ = nullptr;
    ScratchBits movers_;
    ScratchBits held_;    // movers that have not been attached yet
    ScratchBits waiting_; // those above a returning member
    ScratchBits seen_;
    Vector<std::uint32_t> dressed_; // returning members with dressers or parts
    Vector<std::uint32_t> ordered_;
    Vector<std::uint32_t> roots_;
};

} // namespace gamekit::detail
