#pragma once

#include "../core/detail/large_values.hpp"
#include "../core/event_scope.hpp"
#include "../core/keys.hpp"
#include "../entity/entity.hpp"
#include "../entity/entity_world_owner.hpp"
#include "detail/links/relating.hpp"
#include "detail/objects/child_ids.hpp"
#include "detail/stores/components.hpp"
#include "detail/world_core.hpp"
#include "member_ref.hpp"
#include "query.hpp"
#include "signature.hpp"
#include "store_factory.hpp"
#include "with.hpp"
#include "world_options.hpp"

#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {

/// Owns one simulation's members, component stores and deferred commands.
///
/// During a query, a phase, a flush or an observer, direct changes to members and stores throw InvalidOperation: use
/// the `defer` form. So does a call for a key that the running system leaves out of its `reads` and `writes`, if it has
/// any. Changing an entity that is not a live member throws StaleHandle. A refused call changes nothing.
class World final : public IEntityWorldOwner {
public:
    /// An empty World whose stores are DenseStores.
    World() noexcept;

    /// An empty World with these options.
    explicit World(WorldOptions options) noexcept;

    /// An empty World whose stores come from `factory`, which must outlive its calls of registerStore.
    explicit World(IComponentStoreFactory& factory, WorldOptions options = {}) noexcept;

    World(const World&) = delete;
    World& operator=(const World&) = delete;

    /// Disposes the World, which fires `onRemoved` for every value. Whatever those observers write to must still exist:
    /// declare it before the World, or hold the subscription in a ScopedSubscription.
    ~World() override;

    /// Closes the World for good: disposes its members, drops its commands and contexts. Harmless if repeated.
    void dispose();

    /// True from the start of `dispose`.
    [[nodiscard]] bool isDisposed() const noexcept { return storage().capacity.isClosed(); }

    /// \name Members
    /// \{

    /// Makes an active root Entity. Throws CapacityExceeded if the World is full.
    EntityPtr createEntity() { return core_.admission.create(); }

    /// Makes a member from values, with no object until one is asked for. Members spawned with the same keys lie side
    /// by side. Throws CapacityExceeded if the World is full.
    template <class... T>
    GAMEKIT_DETAIL_INLINE EntityId spawn(KeyedValue<T>... values) {
        return core_.spawner.spawn(true, values...);
    }

    /// Like `spawn`, but returns a null id if the World is full.
    template <class... T>
    [[nodiscard]] EntityId trySpawn(KeyedValue<T>... values) {
        return core_.spawner.spawn(false, values...);
    }

    /// Takes in a detached root and activates it, or takes in a member's unowned child where it stands.
    EntityId adoptEntity(EntityRef entity) { return core_.admission.adopt(entity.require("World::adoptEntity")); }

    /// Detaches a member, then releases its id and indexed components, and those of the members below it. Keep the
    /// result to keep the object.
    EntityPtr removeEntity(MemberRef member) { return core_.disposal.remove(find(member)); }

    /// Removes a member and disposes it: its id is stale by the time `onDispose` runs.
    GAMEKIT_DETAIL_HOT void disposeEntity(MemberRef member) {
        const EntityId id = find(member);
        if (storage().guard.isHeld() || !storage().ids().isAlive(id) ||
            !detail::Disposal::disposeLone(storage(), core_.objects, id)) [[unlikely]] {
            core_.disposal.dispose(detail::Objects::givenBy(member), id);
        }
    }

    /// The World of a member, or of the nearest member above an entity. Null if there is none, as in an `onDispose`
    /// that
    /// `disposeEntity` or a restore runs. This is how the hooks of a member that has loaded find their World.
    [[nodiscard]] static World* of(const Entity& entity) noexcept;

    /// The member's id. Throws StaleHandle if this World doesn't own it.
    [[nodiscard]] EntityId idOf(MemberRef member) const { return core_.objects.requireId("World::idOf", member); }

    /// The member's object, built now with its ancestors' if it has none. Null for a stale or foreign id.
    [[nodiscard]] Entity* resolve(EntityId id) { return isAlive(id) ? &core_.objects.obtain(id.index()) : nullptr; }

    /// True for a current member.
    [[nodiscard]] bool isAlive(MemberRef member) const noexcept { return storage().ids().isAlive(find(member)); }

    /// The same as `isAlive`, named for objects.
    [[nodiscard]] bool owns(MemberRef member) const noexcept { return isAlive(member); }

    /// How many members are roots.
    [[nodiscard]] std::size_t entityCount() const noexcept { return storage().rootCount(); }

    /// How many members there are, nested ones included.
    [[nodiscard]] std::size_t memberCount() const noexcept { return storage().ids().liveCount(); }

    /// The roots in adoption order. This builds their objects.
    [[nodiscard]] std::vector<EntityPtr> entities();

    /// The most members that the World may hold.
    [[nodiscard]] std::size_t capacity() const noexcept { return storage().capacity.most(); }

    /// Sets the capacity, unless there are more members than that. Every id stays valid.
    bool resize(std::size_t newCapacity) { return storage().resize(newCapacity); }

    /// Returns unused memory. Old ids stay stale, but later ids differ: peers must all call it on the same tick.
    void shrinkToFit() { core_.shrinkToFit(); }

    /// The name of the definition that the member was made from. Empty if none, or if it is not alive.
    [[nodiscard]] std::string_view definitionOf(MemberRef member) const noexcept {
        return core_.definitionOf(find(member));
    }

    /// Gives a member a unique name that survives saving and loading. An empty name takes it away.
    void setSaveId(MemberRef member, std::string_view saveId);

    /// The member's save id, valid until the next setSaveId, shrinkToFit or restore. Empty if it has none.
    [[nodiscard]] std::string_view saveIdOf(MemberRef member) const noexcept {
        return storage().saveIds.nameOf(storage().ids(), find(member));
    }

    /// The member with this save id, or a null id.
    [[nodiscard]] EntityId findBySaveId(std::string_view saveId) const noexcept {
        return storage().saveIds.find(storage().ids(), saveId);
    }

    void beforeEntityDispose(Entity& entity) override {
        storage().requireMembersFree(detail::siteOf("Entity::dispose", entity), "use deferDisposeEntity");
    }

    void onEntityDisposed(Entity& entity) override;

    /// \}
    /// \name Trees
    /// These build no objects, except that a member with an object needs a parent with one.
    /// \{

    /// The member's parent, until its id is released. Null for a root, and for an id that is not alive.
    [[nodiscard]] EntityId parentOf(MemberRef member) const noexcept { return core_.trees.parentOf(find(member)); }

    /// The members directly below this one, in sibling order, as a range of EntityId. A loop may move or dispose any
    /// of them. Empty for an id that is not alive.
    [[nodiscard]] detail::ChildIds childrenOf(MemberRef member) const noexcept { return {storage(), find(member)}; }

    /// Makes a member the last child of another, as Entity::reparent does. Throws InvalidOperation for a cycle.
    void reparent(MemberRef member, MemberRef parent) { core_.trees.reparent(find(member), find(parent)); }

    /// Makes a nested member the last root. It is active unless it was switched off. Does nothing to a root.
    void unparent(MemberRef member) { core_.trees.unparent(find(member)); }

    /// Switches a member on or off, with all below it, as Entity::setActive does.
    void setActive(MemberRef member, bool active) { core_.trees.setActive(find(member), active); }

    /// True for a live member that is switched on, as all above it are.
    [[nodiscard]] bool isActive(MemberRef member) const noexcept {
        return isAlive(member) && storage().activity.isActive(find(member).index());
    }

    /// \}
    /// \name Stores and indexed components
    /// \{

    /// Creates the key's store. Throws DuplicateRegistration if it has one. That of a const key is always a DenseStore.
    template <detail::NamedComponentKey Key>
    detail::StoreOf<Key>& registerStore(Key&& key, StoreLayout layout = StoreLayout::Automatic) {
        using T = detail::ValueOf<Key>;
        static_assert(std::is_move_constructible_v<T>,
                      "an indexed component must be move-constructible; hold it by std::unique_ptr");
        return static_cast<IComponentStore<T>&>(core_.registerStore(
            key, detail::kValueType<T>, {storage().allocator, key, layout}, detail::kAccessTo<detail::SeenOf<Key>>));
    }

    /// The key's store, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::StoreOf<Key>* store(Key&& key) {
        return storage().reach("World::store", key, detail::kAccessTo<detail::SeenOf<Key>>) != nullptr
                   ? &storeRequired(key)
                   : nullptr;
    }

    /// The key's store. Throws MissingRegistration if it has none.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::StoreOf<Key>& storeRequired(Key&& key) {
        storage().guard.requireDeclared("World::storeRequired", key, detail::kAccessTo<detail::SeenOf<Key>>);
        return static_cast<IComponentStore<detail::ValueOf<Key>>&>(
            storage().stores.require("World::storeRequired", key).store());
    }

    /// Adds a component, whose address holds until it is removed. Throws DuplicateRegistration if it is present.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    detail::SeenOf<Key>& put(MemberRef member, Key&& key, detail::ValueOf<Key> value) {
        return detail::putValue(storage(), key, find(member), value);
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    detail::SeenOf<Key>& put(MemberRef member, Key&& key, Given&& value) {
        return detail::putValue(storage(), key, find(member),
                                *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)});
    }

    /// Adds a component, or overwrites it where it is. A type with no assignment is lost if its move throws. A const
    /// component that is there may be set under the guard too, outside `eachParallel`.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    detail::SeenOf<Key>& set(MemberRef member, Key&& key, detail::ValueOf<Key> value) {
        return detail::setValue(storage(), key, find(member), value);
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    detail::SeenOf<Key>& set(MemberRef member, Key&& key, Given&& value) {
        return detail::setValue(storage(), key, find(member),
                                *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)});
    }

    /// True if the member is alive and has the component, or a target for the relation.
    template <detail::NamedStoreKey Key>
    [[nodiscard]] bool has(MemberRef member, Key&& key) const {
        const detail::StoreRecord* const record = storage().stores.find(key);
        return record != nullptr && isAlive(member) && storage().holds("World::has", *record, find(member));
    }

    /// The component, or null if the member, the store or the value is missing.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::ChangeWithSetIfConst<Key>* get(MemberRef member, Key&& key) {
        return detail::getValue<detail::ValueOf<Key>>(
            storage(), storage().reach("World::get", key, detail::kAccessTo<detail::SeenOf<Key>>), find(member));
    }

    /// The component, or null if the member, the store or the value is missing.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] const detail::ValueOf<Key>* get(MemberRef member, Key&& key) const {
        return detail::getValue<detail::ValueOf<Key>>(
            storage(), storage().reach("World::get", key, detail::KeyAccess::Read), find(member));
    }

    /// The component. Throws StaleHandle or MissingRegistration if `get` would give null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::ChangeWithSetIfConst<Key>& getRequired(MemberRef member, Key&& key) {
        return detail::getRequiredValue<detail::ValueOf<Key>>(storage(), key, find(member),
                                                              detail::kAccessTo<detail::SeenOf<Key>>);
    }

    /// The component. Throws StaleHandle or MissingRegistration if `get` would give null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] const detail::ValueOf<Key>& getRequired(MemberRef member, Key&& key) const {
        return detail::getRequiredValue<detail::ValueOf<Key>>(storage(), key, find(member), detail::KeyAccess::Read);
    }

    /// Removes the component and returns it. Empty if the member, the store or the value is missing.
    /// If moving it out throws, it stays, and observers get `onAdded` after their `onRemoved`.
    template <detail::NamedComponentKey Key>
    std::optional<detail::ValueOf<Key>> removeComponent(MemberRef member, Key&& key) {
        return detail::removeValue<detail::ValueOf<Key>>(storage(), key, find(member));
    }

    /// The stores that hold the member. Empty if it is not alive.
    [[nodiscard]] Signature signatureOf(MemberRef member) const { return Signature{storage(), find(member)}; }

    /// Calls `observer(EntityId, T&)` under the guard after each value is added; for a spawn, after all of them are.
    template <detail::NamedComponentKey Key, class Observer>
    Subscription onAdded(Key&& key, Observer observer) {
        return core_.observe<detail::SeenOf<Key>>({"World::onAdded", &key}, &detail::StoreRecord::onAdded,
                                                  std::move(observer));
    }

    /// Calls `observer(EntityId, T&)` under the guard before each value goes; for a disposal, before any of them does.
    /// The World's destructor calls it too.
    template <detail::NamedComponentKey Key, class Observer>
    Subscription onRemoved(Key&& key, Observer observer) {
        return core_.observe<detail::SeenOf<Key>>({"World::onRemoved", &key}, &detail::StoreRecord::onRemoved,
                                                  std::move(observer));
    }

    /// \}
    /// \name Relations
    /// \{

    /// Makes the relation known to this World. Throws DuplicateRegistration if it is.
    template <detail::NamedRelationKey Key>
    void registerRelation(Key&& key) {
        core_.registerRelation(key);
    }

    /// Gives `source` a target, in place of any that it has for this key. Both must be alive.
    template <detail::NamedRelationKey Key>
    void relate(MemberRef source, Key&& key, MemberRef target) {
        detail::relate(storage(), key, find(source), find(target));
    }

    /// Takes the member's target away, if it has one.
    template <detail::NamedRelationKey Key>
    void unrelate(MemberRef source, Key&& key) {
        detail::unrelate(storage(), key, find(source));
    }

    /// The member's target, which is always alive. Null if it has none.
    template <detail::NamedRelationKey Key>
    [[nodiscard]] EntityId targetOf(MemberRef source, Key&& key) const {
        const EntityId* const target = detail::getValue<EntityId>(
            storage(), storage().reach("World::targetOf", key, detail::KeyAccess::Read), find(source));
        return target != nullptr ? *target : EntityId{};
    }

    /// The members that have this target, in ascending order, as a range of EntityId. A loop may change the World.
    template <detail::NamedRelationKey Key>
    [[nodiscard]] detail::SourceIds sourcesOf(MemberRef target, Key&& key) const {
        return {storage(), key, find(target)};
    }

    /// \}
    /// \name Edges
    /// \{

    /// Makes the edge key known to this World. Throws DuplicateRegistration if it is.
    template <detail::NamedEdgeKey Key>
    void registerEdges(Key&& key) {
        core_.registerEdges(key);
    }

    /// Adds an edge between two live members, or overwrites its value. It goes with either end, and its value never
    /// moves.
    template <detail::NamedEdgeKey Key>
    void setEdge(MemberRef from, Key&& key, MemberRef to, detail::ValueOf<Key> value = {}) {
        detail::setEdge(storage(), key, find(from), find(to), std::addressof(value));
    }

    /// Removes the edge, if there is one.
    template <detail::NamedEdgeKey Key>
    void removeEdge(MemberRef from, Key&& key, MemberRef to) {
        detail::removeEdge(storage(), key, find(from), find(to));
    }

    /// The edge's value, or null.
    template <detail::NamedEdgeKey Key>
    [[nodiscard]] detail::ValueOf<Key>* getEdge(MemberRef from, Key&& key, MemberRef to) {
        return detail::getEdge<detail::ValueOf<Key>>(storage(), key, find(from), find(to));
    }

    /// The edge's value, or null.
    template <detail::NamedEdgeKey Key>
    [[nodiscard]] const detail::ValueOf<Key>* getEdge(MemberRef from, Key&& key, MemberRef to) const {
        return detail::getEdge<const detail::ValueOf<Key>>(storage(), key, find(from), find(to));
    }

    /// The edges from a member, as a range of `[other, value]` in ascending id order. A loop may change the World.
    template <detail::NamedEdgeKey Key>
    [[nodiscard]] detail::EdgeRange<detail::ValueOf<Key>, detail::EdgeSide::From> edgesFrom(MemberRef member,
                                                                                            Key&& key) {
        return {"World::edgesFrom", storage(), key, find(member)};
    }

    /// As above, to read.
    template <detail::NamedEdgeKey Key>
    [[nodiscard]] detail::EdgeRange<const detail::ValueOf<Key>, detail::EdgeSide::From> edgesFrom(MemberRef member,
                                                                                                  Key&& key) const {
        return {"World::edgesFrom", storage(), key, find(member)};
    }

    /// The edges to a member, likewise.
    template <detail::NamedEdgeKey Key>
    [[nodiscard]] detail::EdgeRange<detail::ValueOf<Key>, detail::EdgeSide::To> edgesTo(MemberRef member, Key&& key) {
        return {"World::edgesTo", storage(), key, find(member)};
    }

    /// As above, to read.
    template <detail::NamedEdgeKey Key>
    [[nodiscard]] detail::EdgeRange<const detail::ValueOf<Key>, detail::EdgeSide::To> edgesTo(MemberRef member,
                                                                                              Key&& key) const {
        return {"World::edgesTo", storage(), key, find(member)};
    }

    /// \}
    /// \name Queries and phases
    /// \{

    /// A query for the members that have all of these components.
    template <detail::NamedComponentKey First, detail::NamedComponentKey... Rest>
    [[nodiscard]] detail::QueryOf<detail::SeenOf<First>, detail::SeenOf<Rest>...> query(First&& key,
                                                                                        Rest&&... keys) noexcept {
        return {&core_, {detail::TermKeys{&key}, detail::TermKeys{&keys}...}, {}};
    }

    /// A query of const values. It builds nothing, so several threads may run such queries at once.
    template <detail::NamedComponentKey First, detail::NamedComponentKey... Rest>
    [[nodiscard]] Query<const detail::ValueOf<First>, const detail::ValueOf<Rest>...>
    query(First&& key, Rest&&... keys) const noexcept {
        return Query<const detail::ValueOf<First>, const detail::ValueOf<Rest>...>{*this, key, keys...};
    }

    /// A query for every member, to be narrowed by `with`, `anyOf` and `without`.
    template <class Keyless = Query<>> // a template, so that only its users compile it
    [[nodiscard]] Keyless query() noexcept {
        return {&core_, {}, {}};
    }

    /// A query for every member of a const World.
    template <class Keyless = Query<const void>>
    [[nodiscard]] Keyless query() const noexcept {
        return {&core_, {}, {}};
    }

    /// The same as `query(first, second)`.
    template <detail::NamedComponentKey First, detail::NamedComponentKey Second>
    [[nodiscard]] auto query2(First&& first, Second&& second) noexcept {
        return query(first, second);
    }

    /// The same as `query(first, second)`.
    template <detail::NamedComponentKey First, detail::NamedComponentKey Second>
    [[nodiscard]] auto query2(First&& first, Second&& second) const noexcept {
        return query(first, second);
    }

    /// Runs `work()` under the guard, without flushing. Phases may nest.
    template <std::invocable Work>
    void runPhase(Work&& work) {
        const detail::StructuralGuard::Lock lock{storage().guard, detail::StructuralGuard::Reason::Phase};
        work();
    }

    /// Runs `work()` with isReplaying true.
    template <std::invocable Work>
    void runReplay(Work&& work) {
        storage().guard.requireSerial({"World::runReplay"});
        const auto replaying = core_.replay();
        work();
    }

    /// True during a restore, and while a tick is run again after one. Skip sounds and the like then.
    [[nodiscard]] bool isReplaying() const noexcept { return core_.isReplaying(); }

    /// \}
    /// \name Deferred commands
    /// \{

    /// Returns a detached Entity that becomes a member at the flush. Later commands may name it.
    EntityPtr deferCreateEntity();

    /// Returns the id that the member will have: live after the flush, stale for good if the batch is dropped.
    template <class... T>
    EntityId deferSpawn(KeyedValue<T>... values) {
        return core_.commands.spawn(values...);
    }

    /// Like `deferSpawn`, but the member gets its id at the flush, in command order. In eachParallel it never waits.
    template <class... T>
    void deferSpawnNoId(KeyedValue<T>... values) {
        core_.commands.spawnNoId(values...);
    }

    /// Defers adoptEntity. A conflict if the entity is disposed or owned by then.
    void deferAdoptEntity(EntityRef entity);

    /// Defers removeEntity, and returns the object: null for an id that is not alive now. Skipped if stale by then.
    EntityPtr deferRemoveEntity(MemberRef member) { return core_.commands.release(member); }

    /// Defers disposeEntity. Skipped if the member is stale by then.
    void deferDisposeEntity(MemberRef member) { core_.commands.add(detail::Op::Dispose, member); }

    /// Defers Entity::reparent. Skipped if the member is stale by then; a conflict for a cycle or a stale parent.
    void deferReparent(MemberRef member, MemberRef parent) {
        core_.commands.addPair(detail::Op::Reparent, member, parent);
    }

    /// Defers `unparent`. Skipped if the member is stale by then.
    void deferUnparent(MemberRef member) { core_.commands.add(detail::Op::Unparent, member); }

    /// Defers `setActive`. Skipped if the member is stale by then.
    void deferSetActive(MemberRef member, bool active) {
        core_.commands.add(active ? detail::Op::SwitchOn : detail::Op::SwitchOff, member);
    }

    /// Defers `relate`. Skipped if the source is stale by then. If the target is, the source fares as it would have had
    /// the target gone afterwards.
    template <detail::NamedRelationKey Key>
    void deferRelate(MemberRef source, Key&& key, MemberRef target) {
        core_.commands.addPair(detail::Op::Relate, source, target, &key);
    }

    /// Defers `unrelate`. Skipped if the source is stale by then.
    template <detail::NamedRelationKey Key>
    void deferUnrelate(MemberRef source, Key&& key) {
        core_.commands.add(detail::Op::Unrelate, source, &key);
    }

    /// Defers `setEdge`. Skipped if either end is stale by then.
    template <detail::NamedEdgeKey Key>
    void deferSetEdge(MemberRef from, Key&& key, MemberRef to, detail::ValueOf<Key> value = {}) {
        core_.commands.writePair(detail::Op::SetEdge, from, to, key, value);
    }

    /// Defers `removeEdge`.
    template <detail::NamedEdgeKey Key>
    void deferRemoveEdge(MemberRef from, Key&& key, MemberRef to) {
        core_.commands.addPair(detail::Op::RemoveEdge, from, to, &key);
    }

    /// Defers `put`. A conflict if the member is stale or has the component by then.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    void deferPutComponent(MemberRef member, Key&& key, detail::ValueOf<Key> value) {
        core_.commands.write(detail::Op::Put, member, key, value);
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    void deferPutComponent(MemberRef member, Key&& key, Given&& value) {
        core_.commands.write(detail::Op::Put, member, key,
                             *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)});
    }

    /// Defers `set`. Skipped if the member is stale by then.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    void deferSetComponent(MemberRef member, Key&& key, detail::ValueOf<Key> value) {
        core_.commands.write(detail::Op::Set, member, key, value);
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    void deferSetComponent(MemberRef member, Key&& key, Given&& value) {
        core_.commands.write(detail::Op::Set, member, key,
                             *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)});
    }

    /// Defers removeComponent. Skipped if the member is stale or lacks the component by then.
    template <detail::NamedComponentKey Key>
    void deferRemoveComponent(MemberRef member, Key&& key) {
        core_.commands.add(detail::Op::Remove, member, &key);
    }

    /// True if a pending command disposes the member or one above it, directly or through relations as they are now.
    [[nodiscard]] bool isPendingDispose(MemberRef member) { return core_.commands.disposes(member); }

    /// Applies the pending commands in issue order; those that hooks defer wait for the next flush. Throws
    /// BatchConflict, drops the batch and changes nothing if any of them conflicts. Out of memory, it changes nothing
    /// and keeps the batch. If a hook, a move or a custom store throws, the rest apply and the first is rethrown.
    void flush();

    /// Like `flush`, but returns false instead of throwing BatchConflict.
    [[nodiscard]] bool tryFlush();

    /// Flushes until nothing is pending, which a snapshot and a save need. Throws as `flush` does, and CapacityExceeded
    /// if hooks or observers are still deferring after 1,000 flushes; what they deferred last stays pending.
    void settle();

    /// True if a deferred command waits for a flush.
    [[nodiscard]] bool hasPendingCommands() const { return !core_.commands.isEmpty(); }

    /// Drops the pending commands.
    void discardCommands();

    /// \}
    /// \name Contexts and events
    /// \{

    /// Provides a singleton to systems and to every member's tree, and calls the objects' `onContextChanged`.
    template <detail::NamedContextKey Key>
        requires(!detail::KeyOfLarge<Key>)
    void setContext(Key&& key, detail::ValueOf<Key> value) {
        core_.setContext(key, value);
    }

    /// As above, for a very large value.
    template <detail::NamedContextKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    void setContext(Key&& key, Given&& value) {
        core_.setContext(key, *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)});
    }

    /// Takes back a context, if it is set, and then calls `onContextChanged` as setContext does.
    template <detail::NamedContextKey Key>
    std::optional<detail::ValueOf<Key>> removeContext(Key&& key) {
        std::optional<detail::ValueOf<Key>> former;
        core_.removeContext(key, detail::ValueTaker::into(former));
        return former;
    }

    /// The World's context, or null.
    template <detail::NamedContextKey Key>
    [[nodiscard]] detail::ValueOf<Key>* getContext(Key&& key) {
        return static_cast<detail::ValueOf<Key>*>(core_.findContext(key, detail::KeyAccess::Write));
    }

    /// The World's context, or null.
    template <detail::NamedContextKey Key>
    [[nodiscard]] const detail::ValueOf<Key>* getContext(Key&& key) const {
        return static_cast<const detail::ValueOf<Key>*>(core_.findContext(key, detail::KeyAccess::Read));
    }

    /// The World's context. Throws MissingRegistration if it is not set.
    template <detail::NamedContextKey Key>
    [[nodiscard]] detail::ValueOf<Key>& getRequiredContext(Key&& key) {
        return *static_cast<detail::ValueOf<Key>*>(core_.requireContext(key, detail::KeyAccess::Write));
    }

    /// The World's context. Throws MissingRegistration if it is not set.
    template <detail::NamedContextKey Key>
    [[nodiscard]] const detail::ValueOf<Key>& getRequiredContext(Key&& key) const {
        return *static_cast<const detail::ValueOf<Key>*>(core_.requireContext(key, detail::KeyAccess::Read));
    }

    /// The World's events. The scope closes once its members are disposed.
    [[nodiscard]] EventScope& events() noexcept { return core_.events; }

    /// \}

private:
    friend detail::WorldAccess;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE detail::Storage& storage() const noexcept { return core_.storage; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE EntityId find(MemberRef member) const noexcept {
        return core_.objects.idOf(member);
    }

    mutable detail::WorldCore core_; // queries of a const World count themselves in the guard
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "world.ipp"
#endif
