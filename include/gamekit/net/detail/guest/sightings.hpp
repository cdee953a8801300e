#pragma once

#include "../../../ecs/world.hpp"
#include "../../../state/detail/snapshot/ids_section.hpp"
#include "../basics.hpp"
#include "../players/claim.hpp"
#include "../session/simulation.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gamekit::net::detail {

/// Who was alive before each guessed tick, which tells the ids that need a Claim from those that are certain.
class Sightings {
public:
    Sightings(const Simulation& simulation, std::size_t mostGuesses)
        : simulation_{&simulation}, before_(simulation.witness.isNeeded() ? mostGuesses : 0) {}

    /// Call it before a guessed tick.
    void note() {
        if (!before_.empty()) {
            before_[indexOf(simulation_->tick())].capture(pool(), gamekit::detail::Source::Own);
        }
    }

    /// Also voids each id that names nobody now, but may yet be given out: it comes from a tick that was undone.
    void claim(Payload payload, Bytes& bytes, std::uint64_t confirmed, Claim& claim) const {
        claim.from = claim.to = confirmed;
        simulation_->witness.voidIds(payload, bytes, [&](EntityId id) {
            std::uint64_t tick = confirmed;
            while (tick <= simulation_->tick() && !wasAlive(id, tick)) {
                ++tick;
            }
            if (tick > simulation_->tick()) {
                return !isRetired(id, confirmed);
            }
            if (tick != confirmed) {
                claim.to = (std::max)(claim.to, tick);
                claim.indices.push_back(id.index());
            }
            return false;
        });
        if (!claim.empty()) {
            std::sort(claim.indices.begin(), claim.indices.end());
            claim.digest = simulation_->witness.digestOver(claim.from, claim.to).value_or(0);
        }
    }

private:
    [[nodiscard]] std::size_t indexOf(std::uint64_t tick) const noexcept {
        return static_cast<std::size_t>(tick % before_.size());
    }

    [[nodiscard]] const gamekit::detail::IdPool& pool() const noexcept {
        return gamekit::detail::WorldAccess::core(simulation_->world).storage.ids();
    }

    [[nodiscard]] bool wasAlive(EntityId id, std::uint64_t tick) const noexcept {
        return tick == simulation_->tick() ? simulation_->world.isAlive(id) : before_[indexOf(tick)].isAlive(id);
    }

    [[nodiscard]] bool isRetired(EntityId id, std::uint64_t confirmed) const {
        const std::uint32_t stamp = confirmed == simulation_->tick() ? presentStampAt(id.index())
                                                                     : before_[indexOf(confirmed)].stampAt(id.index());
        return stamp >> gamekit::detail::kTagBits > id.generation();
    }

    [[nodiscard]] std::uint32_t presentStampAt(std::uint32_t index) const noexcept {
        const gamekit::detail::IdState& state = pool().state();
        const std::size_t block = index / gamekit::detail::kBlockSize;
        if (index < state.stamps.size()) {
            return state.stamps[index];
        }
        return (block < state.firstGenerations.size() ? state.firstGenerations[block] : 1) << gamekit::detail::kTagBits;
    }

    const Simulation* simulation_;
    std::vector<gamekit::detail::CapturedIds> before_;
};

} // namespace gamekit::net::detail
