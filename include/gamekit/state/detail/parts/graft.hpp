#pragma once

#include "../../../core/detail/arena.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/stores/copyable_type.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../ignored_components.hpp"
#include "graft_objects.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>

namespace gamekit::detail {

/// Whole trees on their way into a World that has room for them: a clone, or a part of a save. The caller adds the
/// members, which reserves their ids, and then builds their values. Unless `commit` gets as far as telling anyone, the
/// World ends as it was.
class Graft : Pinned {
public:
    struct Member {
        SpawnPlan* plan;
        void** values; // to be moved from, in the order of the plan
        EntityId id;
        std::uint32_t parent = kNoIndex; // its number here
        std::uint32_t origin = 0;        // in the World
        std::string_view saveId = {};    // which nobody has yet
        std::uint32_t object = kNoIndex; // its position in `objects()`
        bool switchedOn = true;
        bool needsObject = false;
    };

    Graft(const char* operation, WorldCore& world, const SchemaData& schema, std::size_t count)
        : operation_{operation}, schema_{schema}, world_{world}, storage_{world.storage}, ignored_{schema, world},
          blocks_{storage_.ids().blockCount()}, members_{allocate<Member>(count)},
          order_{allocate<std::uint32_t>(count)} {}

    ~Graft() {
        if (!committed_) [[unlikely]] {
            undo();
        }
    }

    [[nodiscard]] std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] Member& operator[](std::size_t number) noexcept { return members_[number]; }

    /// Members are numbered from 0, in the order of their ids' issue.
    Member& add(SpawnPlan& plan) {
        void** const values = allocate<void*>(plan.count);
        Member* const member = ::new (members_ + size_) Member{&plan, values, storage_.ids().reserve(plan.shape)};
        ++size_;
        return *member;
    }

    /// Makes a member the last child of one that has been placed, or the last root. Each must be placed once.
    void place(std::uint32_t number, std::uint32_t parent, bool switchedOn) noexcept {
        members_[number].parent = parent;
        members_[number].switchedOn = switchedOn;
        order_[placed_++] = number;
    }

    /// Room that lasts as long as this.
    template <class T>
    [[nodiscard]] T* allocate(std::size_t count) {
        return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
    }

    /// A value that `construct(place)` builds, and that lasts as long as this.
    template <class Construct>
    void* build(const ValueType& type, Construct construct) {
        void* const value = allocate(type.size, type.alignment);
        construct(value);
        if (!type.plain) {
            arena_.own(value, type.destroy);
        }
        return value;
    }

    /// What the members' objects are to hold.
    CapturedObjects& objects() {
        if (!objects_) {
            objects_ = makeOwned<GraftObjects>(operation_, world_, schema_);
        }
        return objects_->section;
    }

    /// The World's number for an origin from elsewhere.
    std::uint32_t adopt(const std::shared_ptr<const Origin>& origin) {
        if (pins_.empty()) {
            world_.origins.sweepIfDue(storage_);
        }
        if (pins_.empty() || origin.get() != lastAdopted_) {
            pins_.push_back(world_.origins.pin(origin));
            lastAdopted_ = origin.get();
        }
        return pins_.back().number;
    }

    /// Makes the members, tells observers, dresses the objects while they are inactive, and activates them.
    void commit() {
        const ScopeExit dropSpares{[this] { world_.objects.dropSpares(); }};
        const bool watched = findWatchers();
        if (watched) {
            buildObjects();
        }
        for (; filled_ < size_; ++filled_) {
            fill(members_[order_[filled_]]);
        }
        eachMember([&](const Member& member) {
            if (!member.saveId.empty()) {
                storage_.saveIds.assign(storage_.ids(), member.id, member.saveId);
                named_ = true;
            }
        });
        committed_ = true;
        eachMember([&](const Member& member) { link(member, watched); });
        if (watched) {
            introduce();
        }
    }

private:
    static constexpr std::size_t kInlineBytes = 2048; // a small family needs no allocation

    GAMEKIT_DETAIL_HOT void* allocate(std::size_t size, std::size_t alignment) {
        const std::size_t start = (inlineUsed_ + alignment - 1) & ~(alignment - 1);
        if (alignment > alignof(std::max_align_t) || start + size > kInlineBytes) {
            return arena_.allocate(size, alignment);
        }
        inlineUsed_ = start + size;
        return inline_ + start;
    }

    /// Parents first.
    template <class Visitor>
    void eachMember(Visitor visit) const {
        for (std::uint32_t position = 0; position < size_; ++position) {
            visit(members_[order_[position]]);
        }
    }

    [[nodiscard]] bool hasDressers(const Member& member) const noexcept {
        return member.origin != 0 && !world_.origins.find(member.origin)->dressers.empty();
    }

    /// Marks those who need objects. False if no users' code will hear of the members.
    bool findWatchers() noexcept {
        bool watched = false;
        for (std::uint32_t position = size_; position-- > 0;) {
            Member& member = members_[order_[position]];
            member.needsObject = member.needsObject || member.object != kNoIndex ||
                                 (member.origin != 0 && world_.origins.find(member.origin)->needsObject());
            if (member.needsObject && member.parent != kNoIndex) {
                members_[member.parent].needsObject = true;
            }
            watched = watched || member.needsObject || ignored_.areDue(member.origin) ||
                      !storage_.signatures.shapes()[member.plan->shape].direct;
        }
        return watched;
    }

    GAMEKIT_DETAIL_NOINLINE void buildObjects() {
        const auto lock = storage_.lockForCallbacks();
        eachMember([&](const Member& member) {
            if (const Origin* const origin = world_.origins.find(member.origin);
                member.object != kNoIndex || (origin != nullptr && !origin->parts.empty())) {
                objects();
                objects_->build(member.id, member.object, origin);
            }
        });
    }

    GAMEKIT_DETAIL_HOT void fill(const Member& member) {
        world_.spawner.prepare(*member.plan, member.id.index());
        if (member.parent != kNoIndex) {
            storage_.prepareLinks(member.id.index());
            storage_.prepareLinks(members_[member.parent].id.index());
        }
        if (member.needsObject) {
            world_.objects.setAside(member.id.index());
        }
        world_.spawner.fill(*member.plan, member.id, member.values, member.origin);
    }

    GAMEKIT_DETAIL_HOT void link(const Member& member, bool watched) noexcept {
        const std::uint32_t index = member.id.index();
        const std::uint32_t parent = member.parent != kNoIndex ? members_[member.parent].id.index() : kNoIndex;
        if (world_.objects.objectAt(index) != nullptr) [[unlikely]] { // a custom store or a value has asked for it
            return linkWithHooks(member, watched);
        }
        if (parent != kNoIndex) {
            storage_.link(index, parent);
        }
        if (watched || !member.switchedOn || (parent != kNoIndex && !storage_.activity.isActive(parent))) {
            storage_.activity.set(index, false, parent == kNoIndex);
            storage_.activity.setSwitchedOff(index, !member.switchedOn && parent != kNoIndex);
        }
    }

    GAMEKIT_DETAIL_COLD void linkWithHooks(const Member& member, bool watched) noexcept {
        const auto lock = storage_.lockForCallbacks();
        errors_.run([&] {
            if (member.parent != kNoIndex) {
                world_.trees.reparentUnguarded("", member.id, members_[member.parent].id, errors_);
            }
            if (!member.switchedOn || (watched && member.parent == kNoIndex)) {
                world_.trees.setActiveUnguarded(member.id, false, errors_);
            }
        });
    }

    GAMEKIT_DETAIL_NOINLINE void introduce() {
        Objects& objects = world_.objects;
        {
            const auto lock = storage_.lockForCallbacks();
            if (objects_) {
                objects_->install(errors_);
            }
            eachMember([&](const Member& member) {
                for (StoreRecord* relation : storage_.relations.stores()) {
                    unrelateUnlessAlive(storage_, *relation, member.id.index());
                }
                ignored_.give(member.id.index(), errors_);
                if (member.needsObject) {
                    errors_.run([&] { objects.obtain(member.id.index()); });
                }
            });
            eachMember([&](const Member& member) {
                world_.spawner.announce(*member.plan, member.id, errors_);
                ignored_.announce(member.id.index(), errors_);
            });
            if (objects_) {
                objects_->attach(errors_);
            }
            eachMember([&](const Member& member) {
                if (Entity* entity = hasDressers(member) ? objects.objectAt(member.id.index()) : nullptr) {
                    world_.origins.find(member.origin)->dress(*entity, errors_);
                }
            });
        }
        eachMember([&](const Member& member) {
            // An earlier tree's hooks may have disposed this one, or moved it.
            if (member.parent == kNoIndex && member.switchedOn && storage_.ids().isAlive(member.id) &&
                storage_.hierarchy.parentOf(member.id.index()) == kNoIndex) {
                world_.trees.setActiveUnguarded(member.id, true, errors_);
            }
        });
        if (objects_) {
            const auto lock = storage_.lockForCallbacks();
            objects_->settle(errors_);
        }
        errors_.rethrow();
    }

    GAMEKIT_DETAIL_COLD void undo() noexcept {
        while (filled_ > 0) {
            const Member& member = members_[order_[--filled_]];
            if (named_) {
                storage_.saveIds.withdraw(member.id);
            }
            world_.spawner.unfill(*member.plan, member.id, member.plan->count);
        }
        while (size_ > 0) {
            storage_.ids().cancel(members_[--size_].id, blocks_);
        }
    }

    const char* operation_;
    const SchemaData& schema_;
    WorldCore& world_;
    Storage& storage_;
    IgnoredComponents ignored_;
    std::size_t blocks_;
    alignas(std::max_align_t) std::byte inline_[kInlineBytes];
    std::size_t inlineUsed_ = 0;
    Arena arena_;
    Member* members_;
    std::uint32_t* order_; // their numbers, as they were placed
    std::uint32_t size_ = 0;
    std::uint32_t placed_ = 0;
    std::uint32_t filled_ = 0;
    Vector<OriginPin> pins_;
    const Origin* lastAdopted_ = nullptr;
    Owned<GraftObjects> objects_;
    FirstError errors_;
    bool named_ = false;
    bool committed_ = false;
};

} // namespace gamekit::detail
