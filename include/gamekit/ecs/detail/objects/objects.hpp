#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../entity/entity.hpp"
#include "../../../entity/make_entity.hpp"
#include "../../member_ref.hpp"
#include "../storage.hpp"
#include "../stores/components.hpp"
#include "member_data.hpp"
#include "object_table.hpp"

#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// What a disposal does if it runs out of memory before it starts. One that is part of a larger operation goes on.
enum class OnFailure : bool { ChangeNothing, GoOn };

/// Disposes the sources of relations whose targets have gone.
class Cascade : Pinned {
public:
    virtual void disposeCondemned(FirstError& errors) = 0;

protected:
    Cascade() = default;
    ~Cascade() = default;
};

/// Pairs members with objects, and builds those on demand. Whoever has an object has a parent that has one, so that
/// Entity::parent need build nothing, and a member without one has no object and no hook anywhere below it.
class Objects final : public MemberData {
public:
    Objects(const Members& members, Storage& storage, const KeyedParts& contexts) noexcept
        : MemberData{members, storage, contexts} {}

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool owns(const Entity& entity) const noexcept {
        return nodeOf(entity).owner == this;
    }

    /// The id that a reference stands for here: null for an object that is not a member.
    [[nodiscard]] GAMEKIT_DETAIL_HOT EntityId idOf(MemberRef member) const noexcept {
        if (member.object_ == nullptr) {
            return member.id_;
        }
        return owns(*member.object_) ? nodeOf(*member.object_).id : EntityId{};
    }

    /// The object that a reference was given as, if any.
    [[nodiscard]] static const Entity* givenBy(MemberRef member) noexcept { return member.object_; }

    [[nodiscard]] EntityId requireId(const char* operation, MemberRef member) const {
        const EntityId id = idOf(member);
        storage().requireAlive({operation, nullptr, id});
        return id;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT Entity* objectAt(std::uint32_t index) const noexcept override {
        return table_.find(index);
    }

    [[nodiscard]] Spot spotAt(std::uint32_t index) noexcept { return {*this, index}; }

    /// False only if no member has one.
    [[nodiscard]] bool mayHaveAny() const noexcept { return table_.hasPages(); }

    /// The object of the member or of its nearest ancestor that has one, or null.
    [[nodiscard]] Entity* nearestObject(std::uint32_t index) const noexcept {
        while (index != kNoIndex && objectAt(index) == nullptr) {
            index = storage().hierarchy.parentOf(index);
        }
        return index != kNoIndex ? objectAt(index) : nullptr;
    }

    /// Visits objects in id order. The visitor may change the World.
    template <class Visitor>
    void each(Visitor visit) const {
        table_.each(visit);
    }

    /// The object of a live member, built if it has none.
    Entity& obtain(std::uint32_t index) {
        storage().guard.awaitTurn();
        Entity* const entity = objectAt(index);
        return entity != nullptr ? *entity : build(index);
    }

    /// Builds the objects of a whole subtree.
    void obtainBelow(std::uint32_t top) {
        storage().hierarchy.parentsFirst(top, [this](std::uint32_t index) { obtain(index); });
    }

    /// False for a plain Entity with nothing on it, which no users' code hears from.
    [[nodiscard]] static bool mayHaveHooks(const Entity& entity) noexcept {
        return !nodeOf(entity).madeByWorld || nodeOf(entity).extras;
    }

    /// An `onDispose` hook finds its entity's children although they have lost their ids, so those need objects.
    void prepareDisposal(Entity& top) {
        bool hooks = false;
        if (storage().hierarchy.firstChildOf(nodeOf(top).id.index()) != kNoIndex) {
            Tree::eachObject(top, [&](const Entity& entity) { hooks = hooks || mayHaveHooks(entity); });
        }
        if (hooks) {
            obtainBelow(nodeOf(top).id.index());
        }
    }

    /// After this, and until `dropSpares`, building the index's own object can't fail.
    GAMEKIT_DETAIL_NOINLINE void setAside(std::uint32_t index) {
        table_.prepare(index);
        spares_.push_back(makePlain());
    }

    void dropSpares() noexcept {
        if (spares_.capacity() != 0) {
            spares_ = {};
        }
    }

    /// After this, `bind` can't fail for the index.
    void prepare(std::uint32_t index) { table_.prepare(index); }
    [[nodiscard]] bool isPrepared(std::uint32_t index) const noexcept { return table_.hasPage(index / kBlockSize); }

    /// After this, workers may look at the objects that exist while the one whose turn it is builds more.
    void prepareForWorkers() { table_.cover(storage().ids().blockCount()); }

    [[nodiscard]] static EntityPtr makePlain() {
        EntityPtr entity = makeEntity();
        nodeOf(*entity).madeByWorld = true;
        return entity;
    }

    /// Pairs an object with a live id, and nothing more.
    void bind(EntityPtr entity, EntityId id) noexcept {
        EntityNode& node = nodeOf(*entity);
        node.owner = this;
        node.id = id;
        table_.set(id.index(), entity.get());
        node.held = std::move(entity);
        build_ = [](Objects& self, std::uint32_t index) -> Entity& { return self.obtain(index); };
        dispose_ = &disposeWithHooks;
    }

    /// Disposes a member's object, whose tree is free.
    void dispose(Entity& member, FirstError& errors, Release release, OnFailure onFailure) {
        dispose_(*this, member, errors, release, onFailure);
    }

    /// Unpairs the object of a member that is not going to be born after all, if a constructor has asked for one.
    GAMEKIT_DETAIL_COLD void disown(std::uint32_t index) noexcept {
        if (Entity* entity = objectAt(index)) {
            unbind(*entity);
            Lifecycle::dropHoldIfUnowned(*entity);
        }
    }

    void release(std::uint32_t index, FirstError& errors) override {
        Storage& data = storage();
        const EntityId id = data.ids().idAt(index);
        if (hasOnlyDirectValues(data, index)) {
            dropDirectValues(data, index);
        } else {
            dropValues(data, id, errors);
        }
        const bool nested = data.hierarchy.parentOf(index) != kNoIndex;
        if (nested) {
            data.hierarchy.unlink(index);
        }
        if (Entity* entity = objectAt(index)) {
            unbind(*entity);
            if (nested) {
                nodeOf(*entity).place = data.records[index].place;
                Siblings::placeUnowned(*entity);
            }
        }
        data.retire(id);
    }

    /// It follows each Entity::dispose of a member.
    void setCascade(Cascade& cascade) noexcept { cascade_ = &cascade; }

    void shrinkToFit() { table_.shrinkToFit(); }

private:
    Entity& buildObjectAt(std::uint32_t index) override { return build_(*this, index); }

    void disposeMember(Entity& member) override {
        const Site site = siteOf("Entity::dispose", member);
        requireMovable(site, "use deferDisposeEntity");
        Transition::requireChangeable(site, member);
        FirstError errors;
        dispose(member, errors, Release::AfterHooks, OnFailure::ChangeNothing);
        if (cascade_ != nullptr) {
            cascade_->disposeCondemned(errors);
        }
        errors.rethrow();
    }

    static void disposeWithHooks(Objects& self, Entity& member, FirstError& errors, Release release,
                                 OnFailure onFailure) {
        if (onFailure == OnFailure::ChangeNothing) {
            self.prepareDisposal(member);
        } else {
            errors.run([&] { self.prepareDisposal(member); });
        }
        const EntityPtr alive = member.share();
        const Departures::Subtree leaving{self.storage().departures, nodeOf(member).id, self.idOf(member.parent()),
                                          release == Release::AfterHooks};
        Lifecycle::dispose(member, errors, release);
    }

    /// Builds upwards, to the nearest ancestor that has an object.
    GAMEKIT_DETAIL_NOINLINE Entity& build(std::uint32_t index) {
        const Hierarchy& hierarchy = storage().hierarchy;
        std::size_t missing = 0;
        std::uint32_t at = index;
        for (; at != kNoIndex && objectAt(at) == nullptr; at = hierarchy.parentOf(at)) {
            table_.prepare(at);
            if (++missing > spares_.size()) {
                spares_.push_back(makePlain());
            }
        }
        Entity* const anchor = at != kNoIndex ? objectAt(at) : nullptr;
        const bool leaving = anchor == nullptr && storage().isLeaving(storage().ids().idAt(index));
        Entity* below = nullptr;
        for (at = index; missing-- > 0; at = hierarchy.parentOf(at)) {
            Entity& entity = *spares_.back();
            bind(std::move(spares_.back()), storage().ids().idAt(at));
            spares_.pop_back();
            catchUp(entity, anchor, leaving);
            if (below != nullptr) {
                Tree::mirrorParent(*below, &entity);
            }
            below = &entity;
        }
        Tree::mirrorParent(*below, anchor);
        nodeOf(*below).frozen = leaving;
        return *objectAt(index);
    }

    /// Makes a new object what it would be by now, had it been built earlier.
    void catchUp(Entity& entity, const Entity* anchor, bool leaving) const noexcept {
        EntityNode& node = nodeOf(entity);
        const bool disposed = anchor != nullptr ? anchor->state() == EntityState::Disposed
                                                : leaving && storage().departures.isAfterHooks();
        Lifecycle::catchUp(entity, disposed ? EntityState::Disposed : stateOf(node.id.index()),
                           isSwitchedOff(node.id.index()));
        node.eventsClosed = disposed;
        node.disposing = anchor != nullptr ? nodeOf(*anchor).disposing : leaving;
        node.destroyingValues = anchor != nullptr ? nodeOf(*anchor).destroyingValues : leaving;
    }

    void unbind(Entity& entity) noexcept {
        table_.set(nodeOf(entity).id.index(), nullptr);
        nodeOf(entity).owner = nullptr;
    }

    ObjectTable table_;
    Cascade* cascade_ = nullptr;
    Vector<EntityPtr> spares_;
    // Set by `bind`, so that a file that makes no objects doesn't compile their lifecycle.
    Entity& (*build_)(Objects&, std::uint32_t) = nullptr;
    decltype(&disposeWithHooks) dispose_ = nullptr;
};

} // namespace gamekit::detail
