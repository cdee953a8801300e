#pragma once

#include "../../../core/detail/arena.hpp"
#include "../../../ecs/detail/ids/scratch_bits.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../snapshot/snapshot_data.hpp"
#include "../snapshot/turnover.hpp"
#include "object_mender.hpp"

#include <cstdint>
#include <optional>
#include <utility>

namespace gamekit::detail {

/// Takes objects through a restore. `prepare` may fail, and changes nothing that can be seen.
///
/// A survivor that has not been touched since the capture, and has the same listeners, is only overwritten, with its
/// caches and handles. Any other is *disturbed*: those of its parts that have had a hook are first deactivated or
/// detached, and get their hooks again afterwards.
class ObjectRestorer {
public:
    ObjectMender mender;

    /// The returning members that get an object with parts.
    [[nodiscard]] const ScratchBits& newcomers() const noexcept { return newcomers_; }

    void begin(const char* operation, WorldCore& world, const SnapshotData& snapshot, Source source) noexcept {
        world_ = &world;
        snapshot_ = &snapshot;
        section_ = &snapshot.objects;
        rules_ = &rulesOf(section_->rules);
        time_ = source == Source::Own ? section_->time : 0;
        mender.begin(operation, world, *section_, source == Source::Own ? Placing::AsCaptured : Placing::AmongOthers);
    }

    void prepare(const Turnover& turnover) {
        const CapturedObject* next = section_->objects.begin();
        const auto prepareUpTo = [&](std::uint32_t index) {
            for (; next != section_->objects.end() && next->index < index; ++next) {
                if (!turnover.returning().test(next->index)) {
                    prepareDisturbed(world_->objects.obtain(next->index), *next);
                }
            }
        };
        if (concernsObjects()) {
            undisturbed_.reserve(section_->objects.size());
            world_->objects.table().eachSince(time_, [&](std::uint32_t index, Entity& entity, bool touched) {
                prepareUpTo(index);
                if (turnover.doomed().test(index)) {
                    doomed_.push_back(&entity);
                } else if (next != section_->objects.end() && next->index == index) {
                    prepareSurvivor(entity, *next++, touched);
                } else if (touched && nodeOf(entity).extras) {
                    prepareDisturbed(entity, ObjectMender::kNothing);
                }
            });
            prepareUpTo(kNoIndex);
        }
        prepareNewcomers(turnover);
        putParentsFirst();
    }

    /// Comes first, while the hooks of those who leave still find the World that they knew.
    void leave(FirstError& errors) {
        writeUndisturbed(errors);
        for (Entity* const entity : doomed_) {
            LivePart::dropListenersIf(*entity,
                                      [&](const HookListener& each) { return rules_->find(each.owner) != nullptr; });
        }
        for (std::size_t number = order_.size(); number-- > 0;) {
            if (const Touched& each = touched_[order_[number]]; !each.fresh) {
                errors.run([&] { leave(each, errors); });
            }
        }
    }

    /// Call once the World has the snapshot's links, and before any other object is built.
    void install(FirstError& errors) {
        for (const std::uint32_t number : order_) {
            if (Touched& each = touched_[number]; each.fresh) {
                errors.run([&] { world_->objects.install(each.index, each.fresh.share()); });
            }
        }
    }

    void putBack(FirstError& errors) {
        for (const Touched& each : touched_) {
            if (!each.fresh) {
                errors.run([&] { putBack(each); });
            }
        }
    }

    void rewrite(FirstError& errors) {
        eachObject([&](Entity& entity, const CapturedObject& object, bool touched) {
            mender.rewrite(entity, object, touched, errors);
        });
    }

    /// Runs the hooks that parts lack for the state that their objects are in.
    void catchUp(FirstError& errors) {
        for (const Hook hook : {Hook::Attach, Hook::Activate}) {
            for (const std::uint32_t number : order_) {
                if (Entity* const entity = world_->objects.objectAt(touched_[number].index)) {
                    Lifecycle::catchUpParts(*entity, hook, errors);
                }
            }
        }
        mender.announceContexts(errors);
    }

    [[nodiscard]] bool hasTouchedAny() const noexcept { return !touched_.empty(); }

    template <class Rewrite>
    void settle(Rewrite rewriteRest, FirstError& errors) {
        mender.settle([this](auto visit) { this->eachObject(visit); }, rewriteRest, errors);
    }

    void clear() noexcept {

        mender.parts.clear();
        touched_.clear();
        staged_.clear();
        copies_.clear();
        undisturbed_.clear();
        undisturbedValues_.clear();
        doomed_.clear();
        order_.clear();
        newcomers_.clear();
        contextCount_ = 0;
    }

private:
    /// A newcomer or a disturbed survivor.
    struct Touched {
        std::uint32_t index;
        const CapturedObject* object;
        NewObject fresh;
        std::size_t firstStaged;
    };

    /// For each part of a disturbed survivor.
    struct Staged {
        BuiltPart built;               // if it is missing
        void* value = nullptr;         // otherwise
        std::optional<HookLevel> redo; // which hooks it gets again
    };

    [[nodiscard]] bool concernsObjects() const {
        return !section_->objects.empty() || rules_->concerns(world_->objects.census());
    }

    /// Visits the objects whose state the snapshot gives, with whether each may have other parts or listeners than it
    /// had.
    template <class Visitor>
    void eachObject(Visitor visit) const {
        if (!concernsObjects()) {
            return;
        }
        const CapturedObject* next = section_->objects.begin();
        world_->objects.table().eachSince(time_, [&](std::uint32_t index, Entity& entity, bool touched) {
            while (next != section_->objects.end() && next->index < index) {
                ++next;
            }
            if (next != section_->objects.end() && next->index == index) {
                visit(entity, *next,
                      touched || (next->listenerCount != 0 && next->listenerStamp != listenerStampOf(nodeOf(entity))));
            } else if (touched && section_->isExact && nodeOf(entity).extras) {
                visit(entity, ObjectMender::kNothing, true);
            }
        });
    }

    /// A value to move from.
    GAMEKIT_DETAIL_HOT void* stage(const CapturedPart& part) {
        const CopyableType& type = *part.kind->entry.type;
        if (type.plain) {
            return part.value;
        }
        void* const copy = copies_.allocate(type.size, type.alignment);
        type.copyConstruct(copy, part.value);
        copies_.own(copy, type.destroy);
        return copy;
    }

    GAMEKIT_DETAIL_HOT void prepareSurvivor(Entity& entity, const CapturedObject& object, bool touched) {
        if (touched || (object.listenerCount != 0 && object.listenerStamp != listenerStampOf(nodeOf(entity)))) {
            return prepareDisturbed(entity, object);
        }
        undisturbed_.push_back(&object);
        for (std::size_t number = 0; !section_->isPlain && number < object.partCount; ++number) {
            undisturbedValues_.push_back(stage(section_->parts[object.firstPart + number]));
        }
    }

    GAMEKIT_DETAIL_NOINLINE void prepareDisturbed(Entity& entity, const CapturedObject& object) {
        PartMender& parts = mender.parts;
        const std::span<const CapturedPart> captured = section_->partsOf(object);
        parts.match(entity, object);
        if (captured.empty() && parts.surplusCount() == 0) {
            return;
        }
        parts.reserve();
        const std::size_t first = staged_.size();
        touched_.push_back({nodeOf(entity).id.index(), &object, {}, first});
        staged_.resize(first + captured.size());
        bool lacksGiven = false; // then the hooks that gave it have handles to one that has ended
        for (std::size_t number = 0; number < captured.size(); ++number) {
            const CapturedPart& part = captured[number];
            if (parts.found()[number].isThere()) {
                staged_[first + number].value = stage(part);
            } else if (part.kind->role() != PartRole::Class) {
                staged_[first + number].built = parts.build(number);
                lacksGiven = lacksGiven || (part.isGiven && part.kind->role() == PartRole::Effect);
            }
        }
        for (std::size_t number = 0; number < captured.size(); ++number) {
            if (const LivePart& live = parts.found()[number];
                !live.isThere() || captured[number].kind->role() == PartRole::Context) {
                continue;
            } else if (lacksGiven || live.birth() != captured[number].birth ||
                       live.hooks().attachment != captured[number].hooks.attachment) {
                staged_[first + number].redo = HookLevel::Attachment;
            } else if (live.hooks() != captured[number].hooks) {
                staged_[first + number].redo = HookLevel::Activity;
            }
        }
        mender.listeners.pair(entity, object, parts.found(),
                              [&](const CapturedListener* then, const CapturedListener* now) {
                                  if (then == nullptr || then->ended || !parts.found()[then->part].isThere() ||
                                      (now != nullptr && now->birth == then->birth)) {
                                      return;
                                  }
                                  std::optional<HookLevel>& redo = staged_[first + then->part].redo;
                                  if (then->level != HookLevel::Construction) {
                                      redo = redo && *redo < then->level ? *redo : then->level;
                                  } else if (ListenerMender::isMissing(then, now)) {
                                      mender.failLost(entity, object, *then);
                                  }
                              });
        contextCount_ += captured.size() + parts.surplusCount();
        mender.reserveContexts(contextCount_);
        parts.clear();
    }

    void prepareNewcomers(const Turnover& turnover) {
        const CapturedRecords& records = snapshot_->records;
        bool anyDefined = false;
        for (const auto& origin : records.origins()) {
            anyDefined = anyDefined || (origin && !origin->parts.empty());
        }
        const auto add = [&](std::uint32_t index, const CapturedObject* object) {
            newcomers_.set(index);
            touched_.reserveMore();
            touched_.push_back({index, object, mender.build(object, records.find(records[index].origin)), 0});
        };
        for (const CapturedObject* each = section_->objects.begin();
             !turnover.returning().isUntouched() && each != section_->objects.end(); ++each) {
            if (turnover.returning().test(each->index)) {
                add(each->index, each);
            }
        }
        if (anyDefined) {
            turnover.returning().each([&](std::uint32_t index) {
                if (const Origin* const origin = records.find(records[index].origin);
                    origin != nullptr && !origin->parts.empty() && !newcomers_.test(index)) {
                    add(index, nullptr);
                }
            });
        }
        mender.parts.clear();
    }

    /// Orders the touched objects tree by tree.
    void putParentsFirst() {
        if (touched_.empty()) {
            return;
        }
        const CapturedHierarchy& hierarchy = snapshot_->hierarchy;
        above_.clear();
        roots_.clear();
        numbers_.clear();
        for (std::uint32_t number = 0; number < touched_.size(); ++number) {
            numbers_.add(hashOfNumber(touched_[number].index), number + 1);
            for (std::uint32_t at = touched_[number].index; at != kNoIndex && !above_.test(at);
                 at = hierarchy.parentOf(at)) {
                above_.set(at);
                if (hierarchy.parentOf(at) == kNoIndex) {
                    roots_.push_back(at);
                }
            }
        }
        sortBy(roots_);
        for (const std::uint32_t root : roots_) {
            for (std::uint32_t at = root; at != kNoIndex; at = hierarchy.following(root, at, above_.test(at))) {
                if (const std::uint32_t found = numbers_.find(
                        hashOfNumber(at), [&](std::uint32_t number) { return touched_[number - 1].index == at; })) {
                    order_.push_back(found - 1);
                }
            }
        }
    }

    void writeUndisturbed(FirstError& errors) {
        void* const* staged = undisturbedValues_.begin();
        for (const CapturedObject* const object : undisturbed_) {
            for (const CapturedPart& part : section_->partsOf(*object)) {
                if (!section_->isPlain) {
                    errors.run([&] { overwritePart(part.kind->maker(), part.live, *staged++, true); });
                } else if (const FieldAccess* const fields = part.kind->fields) {
                    fields->write(part.live, part.value, true);
                } else {
                    copyValueBytes(static_cast<std::byte*>(part.live), part.value, part.kind->size);
                }
                writeTicks(part.effect, part.ticks);
            }
        }
    }

    void leave(const Touched& each, FirstError& errors) {
        Entity& entity = *world_->objects.objectAt(each.index);
        const Transition freeze{&entity};
        mender.parts.match(entity, *each.object);
        mender.parts.removeSurplus(errors);
        for (std::size_t number = each.object->partCount; number-- > 0;) {
            const LivePart& live = mender.parts.found()[number];
            if (const std::optional<HookLevel> redo = staged_[each.firstStaged + number].redo; redo && live.isThere()) {
                live.leave(*redo, errors);
            }
        }
        mender.parts.clear();
    }

    void putBack(const Touched& each) {
        Entity& entity = *world_->objects.objectAt(each.index);
        PartMender& parts = mender.parts;
        parts.match(entity, *each.object);
        parts.removeSurplusContexts([&](const KeyBase& key) { mender.noteContext(entity, key); });
        for (std::size_t number = 0; number < each.object->partCount; ++number) {
            const CapturedPart& part = section_->partsOf(*each.object)[number];
            Staged& staged = staged_[each.firstStaged + number];
            if (const LivePart& live = parts.found()[number]; live.isThere() && staged.value != nullptr) {
                overwritePart(part.kind->maker(), liveAddress(entity, live.part), staged.value,
                              live.birth() == part.birth);
                writeTicks(live.effect.get(), part.ticks);
            } else if (!live.isThere() && part.kind->role() != PartRole::Class) {
                parts.insert(number, staged.value == nullptr ? std::move(staged.built) : parts.build(number));
                if (part.kind->role() == PartRole::Context) {
                    mender.noteContext(entity, *part.kind->entry.key);
                }
            }
        }
        parts.putInOrder();
        parts.offer(false);
    }

    WorldCore* world_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    const CapturedObjects* section_ = nullptr;
    const ObjectRules* rules_ = nullptr;
    std::uint64_t time_ = 0; // objects that were last touched by then are as they were captured
    Vector<const CapturedObject*> undisturbed_;
    Vector<void*> undisturbedValues_; // of their parts, unless all are plain
    Arena copies_;
    Vector<Entity*> doomed_;
    Vector<Touched> touched_;
    Vector<std::uint32_t> order_; // numbers in `touched_`
    Vector<Staged> staged_;
    std::size_t contextCount_ = 0; // at most this many come or go
    ScratchBits newcomers_;
    ScratchBits above_;
    Vector<std::uint32_t> roots_;
    HashIndex<std::uint32_t> numbers_; // in `touched_`, from 1
};

} // namespace gamekit::detail
