#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../member_ref.hpp"
#include "../ids/scratch_bits.hpp"
#include "../objects/members.hpp"
#include "command_batch.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Answers World::isPendingDispose. A batch's disposals are indexed only when someone asks, so that recording one costs
/// nothing extra. They are indexed as they were given, by id or by object, so no later change makes the index wrong.
class PendingDisposals {
public:
    explicit PendingDisposals(const Members& members) noexcept : members_{&members} {}

    /// True if the batch disposes the target, or takes something whose going would dispose it.
    [[nodiscard]] bool cover(const CommandBatch& batch, MemberRef target) {
        catchUp(batch);
        if (targets_.empty()) {
            return false;
        }
        const Entity* entity = Objects::givenBy(target);
        for (; entity != nullptr && !members_->objects.owns(*entity); entity = entity->parent()) {
            if (entity->parent() == nullptr) { // it may be adopted in the same batch
                return entity->state() == EntityState::Detached && has({{}, entity, Op::Dispose});
            }
        }
        const EntityId id = entity != nullptr ? nodeOf(*entity).id : members_->objects.idOf(target);
        const Storage& storage = members_->storage;
        if (!storage.ids().isAlive(id)) {
            return awaitsFlush(id) && has({id, nullptr, Op::Dispose});
        }
        for (std::uint32_t index = id.index(); index != kNoIndex; index = storage.hierarchy.parentOf(index)) {
            if (names(index, Op::Dispose)) {
                return true;
            }
        }
        return !storage.relations.empty() && cascadeReaches(id.index());
    }

    /// Call when the batch goes.
    void forget() noexcept {
        for (; !targets_.empty(); targets_.pop_back()) {
            index_.remove(targets_.back().hash(), static_cast<std::uint32_t>(targets_.size()));
        }
        indexedCommands_ = 0;
    }

    void shrinkToFit() noexcept {
        indexedCommands_ = 0;
        targets_ = {};
        index_ = {};
        seen_ = {};
        open_ = {};
    }

private:
    struct Target {
        [[nodiscard]] std::size_t hash() const noexcept {
            return object != nullptr ? hashOfAddress(object) : hashOfNumber(id.index());
        }

        bool operator==(const Target&) const = default;

        EntityId id;
        const Entity* object; // which the batch keeps alive
        Op op;
    };

    void catchUp(const CommandBatch& batch) {
        for (; indexedCommands_ < batch.commands.size(); ++indexedCommands_) {
            if (const Command& command = batch.commands[indexedCommands_];
                command.op == Op::Dispose || command.op == Op::Release) {
                add(command.object != 0 ? Target{{}, batch.objects[command.object - 1].entity.get(), command.op}
                                        : Target{command.id, nullptr, command.op});
            }
        }
    }

    void add(Target target) {
        if (!has(target)) {
            index_.reserveMore();
            targets_.push_back(target);
            index_.add(target.hash(), static_cast<std::uint32_t>(targets_.size()));
        }
    }

    [[nodiscard]] bool has(Target target) const noexcept {
        return index_.find(target.hash(), [&](std::uint32_t number) { return targets_[number - 1] == target; }) != 0;
    }

    /// True if a command names this live member.
    [[nodiscard]] bool names(std::uint32_t index, Op op) const noexcept {
        const Entity* const object = members_->objects.objectAt(index);
        return has({members_->storage.ids().idAt(index), nullptr, op}) || (object != nullptr && has({{}, object, op}));
    }

    /// Searches the targets that the member depends on, their ancestors, and so on. The removal of one of its own
    /// ancestors doesn't count: it would leave with that, and not be disposed.
    [[nodiscard]] bool cascadeReaches(std::uint32_t member) {
        const Storage& storage = members_->storage;
        seen_.clear();
        open_.assign(1, member);
        for (std::size_t next = 0; next < open_.size(); ++next) {
            for (std::uint32_t index = open_[next]; index != kNoIndex && !seen_.test(index);
                 index = storage.hierarchy.parentOf(index)) {
                if (next != 0 && (names(index, Op::Dispose) || names(index, Op::Release))) {
                    return true;
                }
                seen_.set(index);
                for (const StoreRecord* record : storage.relations.stores()) {
                    if (const EntityId target = record->relation()->targetOf(index);
                        target && record->relation()->disposesSources()) {
                        open_.push_back(target.index());
                    }
                }
            }
        }
        return false;
    }

    [[nodiscard]] bool awaitsFlush(EntityId id) const noexcept {
        const IdPool& ids = members_->storage.ids();
        return id && id.index() / kBlockSize < ids.blockCount() && ids.upcomingIdAt(id.index()) == id;
    }

    const Members* members_;
    Vector<Target> targets_;
    HashIndex<std::uint32_t> index_; // of positions in `targets_`, counted from 1
    std::size_t indexedCommands_ = 0;
    ScratchBits seen_;
    Vector<std::uint32_t> open_;
};

} // namespace gamekit::detail
