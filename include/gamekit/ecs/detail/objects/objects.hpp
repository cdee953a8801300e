#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../entity/detail/spot.hpp"
#include "../../../entity/entity.hpp"
#include "../../member_ref.hpp"
#include "../storage.hpp"
#include "member_data.hpp"
#include "object_table.hpp"
#include "part_census.hpp"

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

    [[nodiscard]] Spot spotAt(std::uint32_t index) noexcept;

    /// False only if no member has one.
    [[nodiscard]] bool mayHaveAny() const noexcept { return table_.hasPages(); }

    /// The object of the member or of its nearest ancestor that has one, or null.
    [[nodiscard]] Entity* nearestObject(std::uint32_t index) const noexcept;

    /// Visits objects in id order. The visitor may change the World.
    template <class Visitor>
    void each(Visitor visit) const {
        table_.each(visit);
    }

    /// The object of a live member, built if it has none.
    Entity& obtain(std::uint32_t index) {
        storage().guard.awaitTurn("a call that gives a member's object");
        Entity* const entity = objectAt(index);
        return entity != nullptr ? *entity : build(index);
    }

    /// Gives a member that has had an object set aside this one instead. It has had no hooks yet, and gets none.
    void install(std::uint32_t index, EntityPtr object);

    [[nodiscard]] const ObjectTable& table() const noexcept { return table_; }
    void touch(std::uint32_t index) noexcept override { table_.touch(index); }

    /// Of all objects in the World's trees, and of those that are no members.
    [[nodiscard]] const PartCensus& census() const noexcept { return census_; }
    [[nodiscard]] const PartCensus& viewCensus() const noexcept { return viewCensus_; }

    void notePart(PartIdentity identity, bool ofMember) noexcept override {
        census_.add(identity);
        if (!ofMember) {
            viewCensus_.add(identity);
        }
    }

    /// Builds the objects of a whole subtree.
    void obtainBelow(std::uint32_t top);

    /// False for a plain Entity with nothing on it, which no users' code hears from.
    [[nodiscard]] static bool mayHaveHooks(const Entity& entity) noexcept {
        return !nodeOf(entity).isPlain || nodeOf(entity).extras || nodeOf(entity).events;
    }

    /// An `onDispose` hook finds its entity's children although they have lost their ids, so those need objects.
    void prepareDisposal(Entity& top);

    /// After this, and until `dropSpares`, building the index's own object can't fail.
    void setAside(std::uint32_t index);

    void dropSpares() noexcept;

    /// After this, `bind` can't fail for the index.
    void prepare(std::uint32_t index) { table_.prepare(index); }
    [[nodiscard]] bool isPrepared(std::uint32_t index) const noexcept { return table_.hasPage(index / kBlockSize); }

    /// After this, workers may look at the objects that exist while the one whose turn it is builds more.
    void prepareForWorkers() { table_.cover(storage().ids().blockCount()); }

    [[nodiscard]] static EntityPtr makePlain();

    /// Pairs an object with a live id, and nothing more.
    void bind(EntityPtr entity, EntityId id) noexcept;

    /// Disposes a member's object, whose tree is free.
    void dispose(Entity& member, FirstError& errors, Release release, OnFailure onFailure) {
        dispose_(*this, member, errors, release, onFailure);
    }

    /// Unpairs the object of a member that is not going to be born after all, if a constructor has asked for one.
    void disown(std::uint32_t index) noexcept;

    void release(std::uint32_t index, FirstError& errors) override;

    /// It follows each Entity::dispose of a member.
    void setCascade(Cascade& cascade) noexcept { cascade_ = &cascade; }

    void shrinkToFit() { table_.shrinkToFit(); }

private:
    Entity& buildObjectAt(std::uint32_t index) override { return build_(*this, index); }

    void disposeMember(Entity& member) override;

    static void disposeWithHooks(Objects& self, Entity& member, FirstError& errors, Release release,
                                 OnFailure onFailure);

    /// Builds upwards, to the nearest ancestor that has an object.
    Entity& build(std::uint32_t index);

    /// Makes a new object what it would be by now, had it been built earlier.
    void catchUp(Entity& entity, const Entity* anchor, bool leaving) const noexcept;

    void unbind(Entity& entity) noexcept;

    ObjectTable table_;
    PartCensus census_;
    PartCensus viewCensus_;
    Cascade* cascade_ = nullptr;
    Vector<EntityPtr> spares_;
    // Set by `bind`, so that a file that makes no objects doesn't compile their lifecycle.
    Entity& (*build_)(Objects&, std::uint32_t) = nullptr;
    decltype(&disposeWithHooks) dispose_ = nullptr;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "objects.ipp"
#endif
