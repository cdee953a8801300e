#pragma once

#include <algorithm>
#include <compare>
#include <map>
#include <set>
#include <vector>

namespace model::naive {

struct Id {
    [[nodiscard]] unsigned index() const { return slot; }
    [[nodiscard]] unsigned generation() const { return occupant; }
    std::strong_ordering operator<=>(const Id&) const = default;

    unsigned slot = 0;
    unsigned occupant = 0;
    unsigned tag = 0;
};

/// Issues the lowest free index among the blocks kept for a set of spawn keys.
struct Ids {
    static constexpr unsigned BLOCK_SIZE = 1024;

    struct Block {
        unsigned keys = 0;
        unsigned firstGeneration = 1;
        std::set<unsigned> taken;
        std::map<unsigned, unsigned> releases;
    };

    Id take(unsigned keys) {
        unsigned number = 0;
        while (number < blocks.size() && (blocks[number].keys != keys || blocks[number].taken.size() == BLOCK_SIZE)) {
            ++number;
        }
        if (number == blocks.size()) {
            blocks.push_back({keys, restarts.contains(number) ? restarts[number] : 1, {}, {}});
        }
        Block& block = blocks[number];
        const bool gapless = block.taken.empty() || *block.taken.rbegin() + 1 == block.taken.size();
        unsigned offset = gapless ? static_cast<unsigned>(block.taken.size()) : 0;
        for (auto taken = block.taken.begin(); !gapless && *taken == offset; ++taken) {
            ++offset;
        }
        block.taken.insert(offset);
        const unsigned releases = block.releases.contains(offset) ? block.releases[offset] : 0;
        return {(number * BLOCK_SIZE) + offset, block.firstGeneration + releases, tag};
    }

    void release(Id id) {
        Block& block = blocks[id.slot / BLOCK_SIZE];
        block.taken.erase(id.slot % BLOCK_SIZE);
        ++block.releases[id.slot % BLOCK_SIZE];
    }

    /// Gives back the empty blocks at the end. Each starts again above every generation that it has issued.
    void shrink() {
        for (; !blocks.empty() && blocks.back().taken.empty(); blocks.pop_back()) {
            unsigned most = 0;
            for (const auto& entry : blocks.back().releases) {
                most = std::max(most, entry.second);
            }
            restarts[static_cast<unsigned>(blocks.size() - 1)] = blocks.back().firstGeneration + most;
        }
    }

    unsigned tag = 0;
    std::vector<Block> blocks;
    std::map<unsigned, unsigned> restarts;
};

} // namespace model::naive
