#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../entity/entity.hpp"
#include "../../../entity/make_entity.hpp"
#include "../../member_ref.hpp"
#include "../storage/components.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Who belongs to a World: it admits and releases members, and keeps ids and objects paired.
class Members : public Components {
public:
    Members(IEntityWorldOwner& owner, std::size_t capacity) noexcept
        : owner_{&owner}, capacity_{capacity}, limit_{capacity} {}

    [[nodiscard]] bool owns(const Entity& entity) const noexcept { return nodeOf(entity).owner == owner_; }

    /// The id that a reference stands for here: null for an object that is not a member.
    [[nodiscard]] EntityId idOf(MemberRef member) const noexcept {
        if (member.object_ == nullptr) {
            return member.id_;
        }
        return owns(*member.object_) ? nodeOf(*member.object_).id : EntityId{};
    }

    [[nodiscard]] EntityId requireId(const char* operation, MemberRef member) const {
        const EntityId id = idOf(member);
        requireAlive({operation, nullptr, id});
        return id;
    }

    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] std::size_t rootCount() const noexcept { return ids().liveCount() - nestedCount_; }
    [[nodiscard]] bool hasNested() const noexcept { return nestedCount_ != 0; }
    [[nodiscard]] bool isClosed() const noexcept { return closed_; }
    [[nodiscard]] bool canAdmit() const noexcept { return ids().liveCount() < limit_ && !guard.isHeld(); }

    bool resize(std::size_t capacity) {
        guard.requireSerial({"World::resize"});
        if (guard.isFlushing()) { // the preflight has counted on the capacity
            fail<InvalidOperation>({"World::resize"}, "the capacity can't change during a flush; call it afterwards");
        }
        if (capacity < capacity_ && guard.isCallingBack()) { // a restore or an instance may have members still to come
            guard.requireFree({"World::resize"}, "the capacity can't be lowered", "call it afterwards");
        }
        if (capacity < ids().liveCount()) {
            return false;
        }
        capacity_ = capacity;
        limit_ = closed_ ? 0 : capacity;
        return true;
    }

    void requireOpen(const Site& site) const {
        if (closed_) {
            fail<InvalidOperation>(site, "the World is disposed, which is final; make a new one");
        }
    }

    /// False if the World has no room for `count` more. Throws if it can't take members at all now.
    [[nodiscard]] bool hasRoom(const Site& site, const char* remedy, std::size_t count = 1) const {
        guard.requireFree(site, "members can't change", remedy);
        requireOpen(site);
        return count <= capacity_ - ids().liveCount();
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failFull(const Site& site) const {
        fail<CapacityExceeded>(site, {"the World's capacity of ", toText(capacity_),
                                      " members leaves no room; use resize, or trySpawn where that is expected"});
    }

    /// For operations that may touch any member, and so can't run inside any member's hook.
    void requireIdle(const Site& site) const {
        guard.requireFree(site, "this can't run", "call it afterwards");
        if (transitions_ != 0) {
            fail<InvalidOperation>(site, "this can't run inside a member's hook; call it afterwards");
        }
    }

    /// For operations that read every member. Other threads may be reading too.
    void requireReadable(const Site& site) const {
        if (guard.isHeldByCaller() || transitions_ != 0) {
            requireIdle(site);
        }
    }

    [[nodiscard]] bool isIdle() const noexcept { return !guard.isHeld() && transitions_ == 0; }

    [[nodiscard]] MemberRecord newRecord(std::uint32_t origin) noexcept { return {nextOrder++, epoch, origin}; }

    /// The object of a live member, built if it has none.
    Entity& object(std::uint32_t index) {
        guard.awaitTurn();
        Entity* entity = table.object(index);
        return entity != nullptr ? *entity : buildObject(index);
    }

    /// The nearest member before a nested member among its parent's children, or null.
    [[nodiscard]] const Entity* previousMemberSibling(const Entity& member) const noexcept {
        for (const Entity* sibling = &member; sibling != nodeOf(*member.parent()).firstChild;) {
            sibling = nodeOf(*sibling).previousSibling;
            if (owns(*sibling)) {
                return sibling;
            }
        }
        return nullptr;
    }

    GAMEKIT_DETAIL_NOINLINE EntityPtr create() {
        EntityPtr entity = makeEntity();
        nodeOf(*entity).state = EntityState::Active; // a plain Entity has no hooks to run
        bind(entity, admitKeyless("World::createEntity", "use deferCreateEntity"));
        return entity;
    }

    EntityId adopt(Entity& entity) {
        const Site site = siteOf("World::adoptEntity", entity);
        requireAdoptable(site, entity);
        const EntityPtr alive = Lifecycle::requireShared(site, entity);
        const EntityId id = admitKeyless(site.operation, "use deferAdoptEntity");
        FirstError errors;
        welcome(alive, id, errors);
        errors.rethrow();
        return id;
    }

    void requireAdoptable(const Site& site, Entity& entity) const {
        Transition::requireChangeable(site, entity);
        if (nodeOf(entity).owner != nullptr) {
            fail<InvalidOperation>(site, "the entity already belongs to a World; call removeEntity there first");
        }
        if (entity.parent() != nullptr ? !owns(*entity.parent()) : entity.state() != EntityState::Detached) {
            fail<InvalidOperation>(site, "the entity must be a detached root or a member's child; call detach first");
        }
    }

    /// Pairs an adoptable object with a new id, and activates it if it is a root.
    void welcome(const EntityPtr& entity, EntityId id, FirstError& errors) {
        bind(entity, id);
        ++adoptions;
        if (entity->parent() == nullptr) {
            Lifecycle::activate(*entity, errors);
        }
    }

    /// Pairs an object with a live id whose block has a page for objects.
    void bind(const EntityPtr& entity, EntityId id) noexcept {
        EntityNode& node = nodeOf(*entity);
        node.owner = owner_;
        node.id = id;
        node.held = entity;
        disposeObject_ = &disposeObject;
        table.setObject(id.index(), entity.get());
        if (node.state != EntityState::Active) {
            table.setInactive(id.index(), true);
        }
        if (node.parent != nullptr) { // building a root's object must not write what other workers may be reading
            ++nestedCount_;
        }
    }

    EntityPtr removeMember(MemberRef member) {
        const Site site{"World::removeEntity", nullptr, idOf(member)};
        guard.requireFree(site, "members can't change", "use deferRemoveEntity");
        requireAlive(site);
        EntityPtr entity = object(site.entity.index()).share();
        Transition::requireChangeable(site, *entity);
        FirstError errors;
        Lifecycle::remove(*entity, errors);
        errors.rethrow();
        return entity;
    }

    void dispose(MemberRef member) {
        const EntityId id = idOf(member);
        if (guard.isHeld() || !ids().isAlive(id) || !disposeDirect(id)) [[unlikely]] {
            disposeChecked(member.object_, id);
        }
    }

    /// Disposes a live member whose tree is free.
    void disposeUnguarded(EntityId id, FirstError& errors, bool releaseFirst = true) {
        if (!disposeDirect(id)) {
            disposeIndirect(id, errors, releaseFirst);
        }
    }

    /// Takes a member's values and id, and leaves its object to whoever else holds it.
    void release(Entity& entity, FirstError& errors) {
        EntityNode& node = nodeOf(entity);
        if (!dropDirectValues(node.id.index())) {
            dropValues(node.id, errors);
        }
        unbind(entity);
        ids().release(node.id);
    }

    void releaseDisposed(const Entity& entity) const {
        // Disposal releases its members itself, so one that is still here has not finished.
        if (owns(entity) && !nodeOf(entity).disposing) {
            fail<InvalidOperation>(siteOf("World::onEntityDisposed", entity),
                                   "the member has not been disposed; use disposeEntity");
        }
    }

    /// Undoes all but the id of a birth that failed. A value's constructor may have asked for the object meanwhile.
    GAMEKIT_DETAIL_COLD void disown(EntityId id) noexcept {
        --nextOrder;
        if (Entity* entity = table.object(id.index())) {
            unbind(*entity);
            Lifecycle::dropHoldIfUnowned(*entity);
        }
    }

    /// Closes the World and disposes its roots in id order.
    GAMEKIT_DETAIL_NOINLINE void close(FirstError& errors) {
        closed_ = true;
        limit_ = 0;
        while (ids().liveCount() != 0) { // a hook may turn a member that was passed into a root
            for (std::uint32_t index = 0; index < ids().indexCount(); ++index) {
                if (isRoot(index)) {
                    disposeUnguarded(ids().idAt(index), errors, false);
                }
            }
        }
    }

    [[nodiscard]] bool isRoot(std::uint32_t index) const noexcept {
        return ids().isOccupied(index) && (table.object(index) == nullptr || table.object(index)->parent() == nullptr);
    }

    /// The roots in adoption order.
    [[nodiscard]] Vector<EntityId> rootIds() const {
        guard.awaitTurn();
        struct Root {
            std::uint64_t order;
            EntityId id;
        };
        Vector<Root> roots;
        for (std::uint32_t index = 0; index < ids().indexCount(); ++index) {
            if (isRoot(index)) {
                roots.push_back({table.record(index).order, ids().idAt(index)});
            }
        }
        sortBy<&Root::order>(roots);
        Vector<EntityId> sorted;
        sorted.reserve(roots.size());
        for (const Root& root : roots) {
            sorted.push_back(root.id);
        }
        return sorted;
    }

    void shrinkToFit() {
        for (std::uint32_t block = 0; block < table.blockCount(); ++block) {
            if (block >= ids().blockCount() || ids().isEmpty(block)) {
                table.dropBlock(block);
                signatures.dropBlock(block);
            }
        }
        // Nothing may point at a freed page, even if an allocation below fails.
        for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
            stores[ordinal].dropEmptyPages();
        }
        ids().shrinkToFit();
        table.shrinkToFit();
        signatures.shrinkToFit(ids().blockCount());
        for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
            stores[ordinal].column.shrinkToFit(ids().blockCount());
        }
    }

    void onParentChanged(const Entity& member) noexcept {
        if (member.parent() != nullptr) {
            ++nestedCount_;
        } else {
            --nestedCount_;
            table.edit(nodeOf(member).id.index()).order = nextOrder++;
        }
    }

    void onTransition(bool begins) noexcept { transitions_ += begins ? 1 : -1; }

    std::uint64_t nextOrder = 0;
    std::uint64_t adoptions = 0;
    std::uint32_t epoch = 0;

private:
    GAMEKIT_DETAIL_NOINLINE Entity& buildObject(std::uint32_t index) {
        table.prepareObjects(index / kBlockSize);
        const EntityPtr entity = makeEntity();
        EntityNode& node = nodeOf(*entity);
        node.state = EntityState::Active;
        if (isLeaving(ids().idAt(index))) { // as it would be by now, had it been built earlier
            node.state = leavingState_;
            node.eventsClosed = leavingState_ == EntityState::Disposed;
            node.disposing = node.frozen = node.destroyingValues = true;
        }
        bind(entity, ids().idAt(index));
        return *entity;
    }

    EntityId admitKeyless(const char* operation, const char* remedy) {
        if (!canAdmit() && !hasRoom({operation}, remedy)) [[unlikely]] {
            failFull({operation});
        }
        ids().knowShape(0);
        const std::uint32_t block = ids().openBlock(0);
        const EntityId id = table.hasObjects(block) ? ids().allocateIn(block) : allocateKeyless();
        table.edit(id.index()) = newRecord(0);
        return id;
    }

    GAMEKIT_DETAIL_NOINLINE EntityId allocateKeyless() {
        const std::size_t blocks = ids().blockCount();
        const EntityId id = ids().reserve(0);
        ScopeExit undo{[&] { ids().cancel(id, blocks); }};
        table.prepareRecords(id.index() / kBlockSize);
        table.prepareObjects(id.index() / kBlockSize);
        undo.dismiss();
        ids().commit(id);
        return id;
    }

    void unbind(Entity& entity) noexcept {
        EntityNode& node = nodeOf(entity);
        table.setObject(node.id.index(), nullptr);
        table.setInactive(node.id.index(), false);
        nestedCount_ -= node.parent != nullptr ? 1U : 0U;
        node.owner = nullptr;
    }

    bool disposeDirect(EntityId id) noexcept {
        if (table.object(id.index()) != nullptr || !dropDirectValues(id.index())) {
            return false;
        }
        ids().release(id);
        return true;
    }

    GAMEKIT_DETAIL_NOINLINE void disposeChecked(const Entity* given, EntityId id) {
        const Entity* entity = ids().isAlive(id) ? table.object(id.index()) : given;
        if (isLeaving(id) || (entity != nullptr && nodeOf(*entity).disposing)) {
            return;
        }
        const Site site{"World::disposeEntity", nullptr, id};
        guard.requireFree(site, "members can't change", "use deferDisposeEntity");
        requireAlive(site);
        if (Entity* member = table.object(id.index())) {
            Transition::requireChangeable(site, *member);
        }
        FirstError errors;
        disposeIndirect(id, errors, true);
        errors.rethrow();
    }

    GAMEKIT_DETAIL_NOINLINE void disposeIndirect(EntityId id, FirstError& errors, bool releaseFirst) {
        if (table.object(id.index()) == nullptr) {
            leavingState_ = releaseFirst ? EntityState::Detached : EntityState::Disposed;
            table.setInactive(id.index(), true);
            dropValues(id, errors);
            Entity* const built = table.object(id.index()); // if an observer or a destructor asked for it
            if (built == nullptr) {
                table.setInactive(id.index(), false);
                ids().release(id);
                return;
            }
            nodeOf(*built).frozen = false;
        }
        disposeObject_(*table.object(id.index()), errors, releaseFirst);
    }

    static void disposeObject(Entity& entity, FirstError& errors, bool releaseFirst) {
        const EntityPtr alive = entity.share();
        Lifecycle::dispose(entity, errors, releaseFirst);
    }

    // Set by `bind`, so that a file that makes no objects doesn't compile their lifecycle.
    decltype(&disposeObject) disposeObject_ = nullptr;
    IEntityWorldOwner* owner_;
    std::size_t capacity_;
    std::size_t limit_; // the capacity, or 0 once closed
    std::size_t nestedCount_ = 0;
    int transitions_ = 0;
    EntityState leavingState_ = EntityState::Detached; // of a member that is being disposed with no object
    bool closed_ = false;
};

} // namespace gamekit::detail
