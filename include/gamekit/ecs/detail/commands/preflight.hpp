#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../entity/detail/transition.hpp"
#include "../edges/edge_store.hpp"
#include "../ids/scratch_bits.hpp"
#include "../objects/members.hpp"
#include "command_batch.hpp"
#include "planned_relations.hpp"
#include "planned_tree.hpp"

#include <cstdint>
#include <string>

namespace gamekit::detail {

/// Plays a batch without applying it: finds its first conflict, marks the commands to skip, and sets aside the ids,
/// pages and objects that the others need, so that applying them allocates nothing.
class Preflight : Pinned {
public:
    explicit Preflight(Members& members) noexcept
        : members_{&members}, storage_{&members.storage}, tree_{members.storage, members.objects} {}

    /// Why the batch is rejected, or nothing if it is valid. Only a valid batch keeps what was set aside.
    GAMEKIT_DETAIL_NOINLINE std::string findConflict(CommandBatch& batch) {
        const std::size_t blocks = storage_->ids().blockCount();
        batch_ = &batch;
        population_ = storage_->ids().liveCount();
        stores_.growTo(storage_->stores.size());
        ScopeExit undo{[&] { giveBack(blocks); }};
        const ScopeExit reset{[this] { clearScratch(); }};
        for (std::size_t position = 0; position < batch.commands.size(); ++position) {
            if (const char* cause = play(position)) [[unlikely]] {
                return describe(position, cause);
            }
        }
        relations_.prepareTargets();
        for (const SpawnedEdges& each : edgeLists_) {
            each.store->prepareList(each.from, *each.list, stores_[each.ordinal].additions);
        }
        undo.dismiss();
        reservedIds_.clear();
        return {};
    }

private:
    enum class Target : std::uint8_t { Live, Stale, Foreign };

    struct StoreChanges {
        ScratchBits flipped;
        std::size_t additions = 0;
    };

    /// An instance's references are filled in late, so these are looked at last.
    struct SpawnedEdges {
        EdgeStore* store;
        EntityId from;
        void* const* list;
        std::uint32_t ordinal;
    };

    static constexpr const char* kUnregistered = "no store";

    /// The cause of a conflict, or null.
    const char* play(std::size_t position) {
        Command& command = batch_->commands[position];
        command.skipped = false;
        if (command.op <= Op::Remove) [[likely]] {
            return playComponent(command);
        }
        return playMembership(command, position);
    }

    const char* playComponent(Command& command) {
        StoreRecord* const record = storage_->stores.find(*command.key);
        if (record == nullptr) [[unlikely]] {
            return kUnregistered;
        }
        if (const Target target = resolve(command); target != Target::Live) [[unlikely]] {
            return skip(command, target);
        }
        const std::uint32_t index = command.id.index();
        StoreChanges& changes = stores_[record->ordinal()];
        const bool stored = record->isCustom() ? customStoreHas(*record, command.id) : record->column().has(index);
        const bool present = stored != changes.flipped.test(index);
        if (command.op == Op::Remove) {
            command.skipped = !present;
            if (present) {
                changes.flipped.flip(index);
            }
        } else if (!present) {
            storage_->prepareValue(*record, index, ++changes.additions);
            changes.flipped.flip(index);
        } else if (command.op == Op::Put) {
            return "the entity has this component by then; use deferSetComponent to overwrite it";
        }
        return nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE bool customStoreHas(const StoreRecord& record, EntityId id) const {
        return storage_->ids().isAlive(id) && record.has(id);
    }

    GAMEKIT_DETAIL_NOINLINE const char* playMembership(Command& command, std::size_t position) {
        if (command.op == Op::Spawn) {
            return playSpawn(command.id, *static_cast<SpawnOrder*>(command.payload));
        }
        if (command.op == Op::SpawnNoId) {
            return playSpawnNoId(command, *static_cast<SpawnOrderNoId*>(command.payload));
        }
        if (command.op == Op::Create || command.op == Op::Adopt) {
            return playAdopt(command);
        }
        if (command.op == Op::Finish) {
            auto& finisher = *static_cast<Finisher*>(command.payload);
            return finisher.prepare != nullptr ? finisher.prepare(finisher, *batch_) : nullptr;
        }
        if (command.op == Op::Other) {
            return nullptr;
        }
        if (command.key != nullptr && storage_->stores.find(*command.key) == nullptr) {
            return kUnregistered;
        }
        if (const Target target = resolve(command); target != Target::Live) {
            return skip(command, target);
        }
        if (command.op == Op::Relate || command.op == Op::Unrelate) {
            return playRelation(command, position);
        }
        if (command.op == Op::SetEdge || command.op == Op::RemoveEdge) {
            return playEdge(command, batch_->commands[position + 1]);
        }
        if (command.op == Op::Reparent) {
            return playReparent(command, batch_->commands[position + 1]);
        }
        if (command.op == Op::Unparent) {
            tree_.move(entryOf(command), 0);
        } else if (command.op == Op::Dispose || command.op == Op::Release) {
            playDeparture(sourceOf(command), command.op);
        }
        return nullptr;
    }

    const char* playSpawn(EntityId id, const SpawnOrder& order) {
        if (const char* cause = admit()) {
            return cause;
        }
        members_->spawner.prepare(*order.plan, id.index());
        for (std::size_t position = 0; position < order.plan->count; ++position) {
            const SpawnPlan::Entry& entry = order.plan->entries[position];
            StoreChanges& changes = stores_[entry.record->ordinal()];
            changes.flipped.flip(id.index());
            if (Relation* const relation = entry.record->relation()) {
                relations_.relate(*relation, {id, nullptr}, static_cast<const EntityId*>(order.values[position]));
            }
            if (EdgeStore* const edges = entry.record->edges()) {
                edgeLists_.push_back({edges, id, &order.values[position], entry.record->ordinal()});
            }
            if (entry.record->column().isPooled() || entry.record->relation() != nullptr) {
                entry.record->prepare(id.index(), Room::Head, ++changes.additions);
            }
        }
        born_.flip(id.index());
        if (order.parent != nullptr) {
            members_->objects.prepareLink(id.index(), order.parent->index());
            tree_.move(entryOf(id), entryOf(*order.parent));
        }
        if (order.dressed) {
            const std::uint32_t entry = entryOf(id);
            tree_.needObject(entry);
            tree_[entry].mayHaveHooks = true;
        }
        return nullptr;
    }

    const char* playSpawnNoId(Command& command, SpawnOrderNoId& spawn) {
        if (spawn.order.plan == nullptr) {
            spawn.order.plan = &members_->spawner.planFor("World::deferSpawnNoId", spawn.keys);
        }
        const EntityId id = reserveId(spawn.order.plan->shape);
        if (spawn.id != nullptr) {
            *spawn.id = id;
        }
        const char* const cause = playSpawn(id, spawn.order);
        command.id = cause == nullptr ? id : EntityId{};
        return cause;
    }

    /// An id that is given back if the batch is not applied.
    EntityId reserveId(std::uint32_t shape) {
        reservedIds_.reserveMore();
        return reservedIds_.push_back(storage_->ids().reserve(shape));
    }

    const char* playAdopt(Command& command) {
        Entity& entity = *batch_->objects[command.object - 1].entity;
        const std::uint32_t entry = tree_.entryOf(entity);
        const std::uint32_t parent = tree_.parentOf(entry);
        const PlannedTree::Entry planned = tree_[entry];
        if (planned.disposed) {
            return "the entity is disposed by then; make a new one";
        }
        if (planned.id || (nodeOf(entity).owner != nullptr && !planned.wasMember)) {
            return "a World owns the entity by then; remove it from there first";
        }
        const bool adoptable = parent != 0 ? static_cast<bool>(tree_[parent].id)
                                           : planned.wasMember || entity.state() == EntityState::Detached;
        if (!adoptable || Transition::isUnderWay(entity)) {
            return "the entity must be a detached root or a member's child, with no hook running; detach it first";
        }
        if (const char* cause = admit()) {
            return cause;
        }
        command.id = reserveId(0);
        members_->admission.prepare(command.id.index(), parent != 0 ? tree_[parent].id.index() : kNoIndex);
        tree_[entry].id = command.id;
        command.payload = parent != 0 ? tree_[parent].spot.object() : nullptr;
        return nullptr;
    }

    const char* playReparent(const Command& command, Command& parentCommand) {
        if (resolve(parentCommand) != Target::Live) {
            return "the parent is stale by then, or not a member of this World; check isAlive and isPendingDispose";
        }
        const std::uint32_t child = entryOf(command);
        const std::uint32_t parent = entryOf(parentCommand);
        if (tree_.contains(child, parent)) {
            return "the parent is the entity itself or below it by then, which would make a cycle; move it out first";
        }
        members_->objects.prepareLink(command.id.index(), parentCommand.id.index());
        if (tree_[child].hasObject) {
            tree_.needObject(parent);
        }
        tree_.move(child, parent);
        return nullptr;
    }

    const char* playRelation(const Command& command, std::size_t position) {
        StoreRecord& record = *storage_->stores.find(*command.key);
        Command* const other = command.op == Op::Relate ? &batch_->commands[position + 1] : nullptr;
        const Target target = other != nullptr ? resolve(*other) : Target::Stale;
        if (target == Target::Foreign) {
            return members_->storage.ids().whyNotOurs("the target was never a member of this World; adopt it first");
        }
        if (target == Target::Stale && other != nullptr) {
            other->id = {}; // after a restore, a stale id or a former member's may come to name another
        }
        if (target == Target::Live) {
            storage_->prepareValue(record, command.id.index(), ++stores_[record.ordinal()].additions);
        } else if (other != nullptr && record.relation()->disposesSources()) {
            playDeparture(sourceOf(command), Op::Dispose);
            return nullptr;
        }
        relations_.relate(*record.relation(), sourceOf(command), target == Target::Live ? &other->id : nullptr);
        return nullptr;
    }

    const char* playEdge(Command& command, Command& other) {
        if (const Target target = resolve(other); target != Target::Live) {
            return skip(command, target);
        }
        if (const StoreRecord& record = *storage_->stores.find(*command.key); command.op == Op::SetEdge) {
            record.edges()->prepare(command.id, other.id, ++stores_[record.ordinal()].additions);
        }
        return nullptr;
    }

    /// With the cascade that follows.
    void playDeparture(PlannedRelations::Source member, Op op) {
        departSubtree(member, op);
        for (std::size_t next = 0; next < departed_.size(); ++next) {
            relations_.eachCondemnedBy(*storage_, departed_[next], [this](PlannedRelations::Source source) {
                if (!gone_.test(source.id.index())) {
                    departSubtree(source, Op::Dispose);
                }
            });
        }
        departed_.clear();
    }

    void departSubtree(PlannedRelations::Source member, Op op) {
        const std::uint32_t index = member.id.index();
        if (op == Op::Dispose && member.object == nullptr && members_->objects.objectAt(index) == nullptr &&
            (tree_.isReal() || (!storage_->hierarchy.isLinked(index) && tree_.find(spotOf(member.id)) == 0))) {
            for (std::uint32_t below = index; below != kNoIndex;) { // whoever has gone took all below along
                below = storage_->hierarchy.following(index, below, depart(below));
            }
            return;
        }
        const std::uint32_t top = member.object != nullptr ? tree_.entryOf(*member.object) : entryOf(member.id);
        tree_.move(top, 0);
        const Vector<std::uint32_t>& subtree = tree_.subtreeOf(top);
        bool needsObjects = op == Op::Release;
        for (const std::uint32_t entry : subtree) {
            needsObjects = needsObjects || tree_[entry].mayHaveHooks;
        }
        for (const std::uint32_t entry : subtree) {
            if (const EntityId id = std::exchange(tree_[entry].id, EntityId{}); id && depart(id.index())) {
                tree_[entry].wasMember = true;
                tree_.needObject(needsObjects ? entry : 0);
            }
            tree_[entry].disposed = tree_[entry].disposed || op == Op::Dispose;
        }
    }

    const char* admit() noexcept {
        return ++population_ > storage_->capacity.most() ? "the World is full by then; use resize, or spawn fewer"
                                                         : nullptr;
    }

    /// False if it has gone already.
    bool depart(std::uint32_t index) {
        if (gone_.test(index)) {
            return false;
        }
        gone_.flip(index);
        if (!storage_->relations.empty()) {
            departed_.push_back(storage_->ids().upcomingIdAt(index));
        }
        --population_;
        return true;
    }

    const char* skip(Command& command, Target target) const noexcept {
        command.skipped = true;
        if (target == Target::Foreign) {
            return members_->storage.ids().whyNotOurs("the entity was never a member of this World; adopt it first");
        }
        return command.op == Op::Put ? "the entity is null, or stale by then; use deferSetComponent, which skips it"
                                     : nullptr;
    }

    Target resolve(Command& command) const noexcept {
        if (command.object != 0) [[unlikely]] {
            return resolveObject(command);
        }
        const IdPool& ids = storage_->ids();
        const std::uint32_t index = command.id.index();
        if ((ids.isAlive(command.id) || (born_.test(index) && ids.upcomingIdAt(index) == command.id)) &&
            !gone_.test(index)) [[likely]] {
            return Target::Live;
        }
        return !command.id || ids.bearsOurTag(command.id) ? Target::Stale : Target::Foreign;
    }

    GAMEKIT_DETAIL_NOINLINE Target resolveObject(Command& command) const noexcept {
        const ObjectTarget& target = batch_->objects[command.object - 1];
        const std::uint32_t entry = tree_.find(*target.entity);
        const PlannedTree::Entry* planned = entry != 0 ? &tree_[entry] : nullptr;
        if (const EntityId id = planned != nullptr ? planned->id : members_->objects.idOf(target.entity)) {
            command.id = id;
            return Target::Live;
        }
        const IdPool& ids = storage_->ids();
        const bool wasMember = (planned != nullptr && planned->wasMember) || ids.bearsOurTag(target.idWhenIssued) ||
                               ids.bearsOurTag(nodeOf(*target.entity).id);
        return wasMember ? Target::Stale : Target::Foreign;
    }

    [[nodiscard]] Spot spotOf(EntityId id) const noexcept { return members_->objects.spotAt(id.index()); }
    std::uint32_t entryOf(EntityId id) { return tree_.entryOf(spotOf(id)); }

    [[nodiscard]] PlannedRelations::Source sourceOf(const Command& command) const noexcept {
        return {command.id, command.object != 0 ? batch_->objects[command.object - 1].entity.get() : nullptr};
    }

    std::uint32_t entryOf(const Command& command) {
        return command.object != 0 ? tree_.entryOf(*batch_->objects[command.object - 1].entity) : entryOf(command.id);
    }

    [[nodiscard]] GAMEKIT_DETAIL_COLD std::string describe(std::size_t position, const char* cause) const {
        const Command& command = batch_->commands[position];
        const EntityId target = command.id.generation() != 0 ? command.id : EntityId{};
        return join({"the batch is rejected and nothing has changed, because of ",
                     toText(Site{callOf(command.op), command.key, target}), ": ",
                     std::string_view{cause} == kUnregistered ? storage_->stores.whyMissing(*command.key) : cause});
    }

    GAMEKIT_DETAIL_COLD void giveBack(std::size_t blocks) noexcept {
        for (; !reservedIds_.empty(); reservedIds_.pop_back()) {
            storage_->ids().cancel(reservedIds_.back(), blocks);
        }
        members_->objects.dropSpares();
    }

    void clearScratch() noexcept {
        for (StoreChanges& changes : stores_) {
            changes.flipped.clear();
            changes.additions = 0;
        }
        born_.clear();
        gone_.clear();
        tree_.clear();
        relations_.clear();
        edgeLists_.clear();
        departed_.clear();
    }

    Members* members_;
    Storage* storage_;
    CommandBatch* batch_ = nullptr;
    std::size_t population_ = 0;
    Vector<StoreChanges> stores_; // by ordinal
    ScratchBits born_;
    ScratchBits gone_;
    PlannedTree tree_;
    PlannedRelations relations_;
    Vector<SpawnedEdges> edgeLists_;
    Vector<EntityId> departed_; // whose cascades are still to be played
    Vector<EntityId> reservedIds_;
};

} // namespace gamekit::detail
