#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../objects/members.hpp"
#include "../storage/spawner.hpp"
#include "command_batch.hpp"
#include "planned_tree.hpp"
#include "scratch_bits.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace gamekit::detail {

/// Plays a batch without applying it: finds its first conflict, marks the commands to skip, and sets aside the ids,
/// pages and objects that the others need, so that applying them allocates nothing.
class Preflight : Pinned {
public:
    Preflight(Members& members, Spawner& spawner) noexcept : members_{&members}, spawner_{&spawner}, tree_{members} {}

    /// Why the batch is rejected, or nothing if it is valid. Only a valid batch keeps what was set aside.
    GAMEKIT_DETAIL_NOINLINE std::string check(CommandBatch& batch) {
        const std::size_t blocks = members_->ids().blockCount();
        batch_ = &batch;
        population_ = members_->ids().liveCount();
        stores_.growTo(members_->stores.size());
        ScopeExit undo{[&] { giveBack(blocks); }};
        const ScopeExit reset{[this] { clearScratch(); }};
        for (std::size_t position = 0; position < batch.commands.size(); ++position) {
            if (const char* cause = play(position)) [[unlikely]] {
                return describe(position, cause);
            }
        }
        undo.dismiss();
        reservedIds_.clear();
        return {};
    }

    /// Drops the objects that were set aside for members that were never born.
    void dropUnbornObjects() noexcept {
        for (const EntityPtr& entity : unborn_) {
            const std::uint32_t index = nodeOf(*entity).id.index();
            if (!members_->owns(*entity) && members_->table.object(index) == entity.get()) {
                members_->table.setObject(index, nullptr);
            }
        }
        unborn_.clear();
    }

private:
    enum class Target : std::uint8_t { Live, Stale, Foreign };

    struct StoreChanges {
        ScratchBits flipped;
        std::size_t additions = 0;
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
        StoreRecord* const record = members_->stores.find(*command.key);
        if (record == nullptr) [[unlikely]] {
            return kUnregistered;
        }
        if (const Target target = resolve(command); target != Target::Live) [[unlikely]] {
            return skip(command, target);
        }
        const std::uint32_t index = command.id.index();
        StoreChanges& changes = stores_[record->ordinal];
        const bool stored = record->custom ? customStoreHas(*record, command.id) : record->column.has(index);
        const bool present = stored != changes.flipped.test(index);
        if (command.op == Op::Remove) {
            command.skipped = !present;
            if (present) {
                changes.flipped.flip(index);
            }
        } else if (!present) {
            members_->prepare(*record, index / kBlockSize, ++changes.additions);
            changes.flipped.flip(index);
        } else if (command.op == Op::Put) {
            return "the entity has this component by then; use deferSetComponent to overwrite it";
        }
        return nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE bool customStoreHas(const StoreRecord& record, EntityId id) const {
        return members_->ids().isAlive(id) && record.has(id);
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
        if (command.op == Op::Parent || command.op == Op::Finish) {
            return nullptr;
        }
        if (const Target target = resolve(command); target != Target::Live) {
            return skip(command, target);
        }
        if (command.op == Op::Reparent) {
            return playReparent(command, batch_->commands[position + 1]);
        }
        playDeparture(command);
        return nullptr;
    }

    const char* playSpawn(EntityId id, const SpawnOrder& order) {
        if (const char* cause = admit()) {
            return cause;
        }
        spawner_->prepare(*order.plan, id.index() / kBlockSize);
        for (const SpawnPlan::Entry& entry : order.plan->entries) {
            StoreChanges& changes = stores_[entry.record->ordinal];
            changes.flipped.flip(id.index());
            if (entry.record->column.isPooled()) {
                entry.record->column.prepare(id.index() / kBlockSize, ++changes.additions);
            }
        }
        born_.flip(id.index());
        if (order.assembled) {
            objectAt(id);
        }
        return nullptr;
    }

    const char* playSpawnNoId(Command& command, SpawnOrderNoId& spawn) {
        if (spawn.order.plan == nullptr) {
            spawn.order.plan = &spawner_->planFor("World::deferSpawnNoId", spawn.keys);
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
        return reservedIds_.push_back(members_->ids().reserve(shape));
    }

    const char* playAdopt(Command& command) {
        Entity& entity = *batch_->objects[command.object - 1].entity;
        const PlannedTree::Entry planned = tree_.entry(entity);
        if (planned.disposed) {
            return "the entity is disposed by then; make a new one";
        }
        if (planned.id || (nodeOf(entity).owner != nullptr && !planned.wasMember)) {
            return "a World owns the entity by then; remove it from there first";
        }
        const bool adoptable = planned.parent != nullptr ? static_cast<bool>(tree_.entry(*planned.parent).id)
                                                         : planned.wasMember || entity.state() == EntityState::Detached;
        if (!adoptable || Transition::isUnderWay(entity)) {
            return "the entity must be a detached root or a member's child, with no hook running; detach it first";
        }
        if (const char* cause = admit()) {
            return cause;
        }
        command.payload = planned.parent;
        command.id = reserveId(0);
        members_->table.prepareRecords(command.id.index() / kBlockSize);
        members_->table.prepareObjects(command.id.index() / kBlockSize);
        tree_.entry(entity).id = command.id;
        return nullptr;
    }

    const char* playReparent(const Command& command, Command& parentCommand) {
        if (resolve(parentCommand) != Target::Live) {
            return "the parent is stale by then, or not a member of this World; check isAlive and isPendingDispose";
        }
        Entity& child = objectOf(command);
        Entity& parent = objectOf(parentCommand);
        if (tree_.contains(child, parent)) {
            return "the parent is the entity itself or below it by then, which would make a cycle; move it out first";
        }
        tree_.move(child, &parent);
        return nullptr;
    }

    void playDeparture(const Command& command) {
        if (command.op == Op::Dispose && command.object == 0 && members_->table.object(command.id.index()) == nullptr) {
            depart(command.id);
            return;
        }
        Entity& top = objectOf(command);
        tree_.move(top, nullptr);
        tree_.eachInSubtree(top, [&](PlannedTree::Entry& planned) {
            if (planned.id) {
                depart(std::exchange(planned.id, EntityId{}));
                planned.wasMember = true;
            }
            planned.disposed = planned.disposed || command.op == Op::Dispose;
        });
    }

    const char* admit() noexcept {
        return ++population_ > members_->capacity() ? "the World is full by then; use resize, or spawn fewer" : nullptr;
    }

    void depart(EntityId id) {
        gone_.flip(id.index());
        --population_;
    }

    static const char* skip(Command& command, Target target) noexcept {
        command.skipped = true;
        if (target == Target::Foreign) {
            return "the entity is null, or was never a member of this World; adopt it first";
        }
        return command.op == Op::Put ? "the entity is stale by then; use deferSetComponent, which skips it" : nullptr;
    }

    Target resolve(Command& command) const noexcept {
        if (command.object != 0) [[unlikely]] {
            return resolveObject(command);
        }
        const IdPool& ids = members_->ids();
        const std::uint32_t index = command.id.index();
        if ((ids.isAlive(command.id) || (born_.test(index) && ids.upcomingIdAt(index) == command.id)) &&
            !gone_.test(index)) [[likely]] {
            return Target::Live;
        }
        return ids.bearsOurTag(command.id) ? Target::Stale : Target::Foreign;
    }

    GAMEKIT_DETAIL_NOINLINE Target resolveObject(Command& command) const noexcept {
        const ObjectTarget& target = batch_->objects[command.object - 1];
        const PlannedTree::Entry* planned = tree_.find(*target.entity);
        if (const EntityId id = planned != nullptr ? planned->id : members_->idOf(target.entity)) {
            command.id = id;
            return Target::Live;
        }
        const IdPool& ids = members_->ids();
        const bool wasMember = (planned != nullptr && planned->wasMember) || ids.bearsOurTag(target.idWhenIssued) ||
                               ids.bearsOurTag(nodeOf(*target.entity).id);
        return wasMember ? Target::Stale : Target::Foreign;
    }

    Entity& objectOf(const Command& command) {
        return command.object != 0 ? *batch_->objects[command.object - 1].entity : objectAt(command.id);
    }

    /// The object of a member, or of one that the batch spawns: that one waits in its slot with no owner.
    Entity& objectAt(EntityId id) {
        if (members_->ids().isAlive(id) || members_->table.object(id.index()) != nullptr) {
            return members_->object(id.index());
        }
        members_->table.prepareObjects(id.index() / kBlockSize);
        unborn_.push_back(makeEntity());
        Entity& entity = *unborn_.back();
        nodeOf(entity).id = id;
        nodeOf(entity).state = EntityState::Active;
        members_->table.setObject(id.index(), &entity);
        tree_.entry(entity).id = id;
        return entity;
    }

    [[nodiscard]] GAMEKIT_DETAIL_COLD std::string describe(std::size_t position, const char* cause) const {
        static constexpr std::array<const char*, 11> kCalls{
            "deferPutComponent", "deferSetComponent",  "deferRemoveComponent", "deferSpawn",
            "deferSpawnNoId",    "deferDisposeEntity", "deferRemoveEntity",    "deferReparent",
            "deferReparent",     "deferCreateEntity",  "deferAdoptEntity"};
        const Command& command = batch_->commands[position];
        return join({"the batch is rejected and nothing has changed, because of ",
                     toText(Site{kCalls[static_cast<std::size_t>(command.op)], command.key, command.id}), ": ",
                     std::string_view{cause} == kUnregistered ? members_->stores.whyMissing(*command.key) : cause});
    }

    GAMEKIT_DETAIL_COLD void giveBack(std::size_t blocks) noexcept {
        for (; !reservedIds_.empty(); reservedIds_.pop_back()) {
            members_->ids().cancel(reservedIds_.back(), blocks);
        }
        dropUnbornObjects();
    }

    void clearScratch() noexcept {
        for (StoreChanges& changes : stores_) {
            changes.flipped.clear();
            changes.additions = 0;
        }
        born_.clear();
        gone_.clear();
        tree_.clear();
    }

    Members* members_;
    Spawner* spawner_;
    CommandBatch* batch_ = nullptr;
    std::size_t population_ = 0;
    Vector<StoreChanges> stores_; // by ordinal
    ScratchBits born_;
    ScratchBits gone_;
    PlannedTree tree_;
    Vector<EntityId> reservedIds_;
    Vector<EntityPtr> unborn_;
};

} // namespace gamekit::detail
