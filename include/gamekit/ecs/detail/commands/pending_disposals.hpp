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
    [[nodiscard]] bool cover(const CommandBatch& batch, MemberRef target);

    /// Call when the batch goes.
    void forget() noexcept;

    void shrinkToFit() noexcept;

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

    void catchUp(const CommandBatch& batch);

    void add(Target target);

    [[nodiscard]] bool has(Target target) const noexcept;

    /// True if a command names this live member.
    [[nodiscard]] bool names(std::uint32_t index, Op op) const noexcept;

    /// Searches the targets that the member depends on, their ancestors, and so on. The removal of one of its own
    /// ancestors doesn't count: it would leave with that, and not be disposed.
    [[nodiscard]] bool cascadeReaches(std::uint32_t member);

    [[nodiscard]] bool awaitsFlush(EntityId id) const noexcept;

    const Members* members_;
    Vector<Target> targets_;
    HashIndex<std::uint32_t> index_; // of positions in `targets_`, counted from 1
    std::size_t indexedCommands_ = 0;
    ScratchBits seen_;
    Vector<std::uint32_t> open_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "pending_disposals.ipp"
#endif
