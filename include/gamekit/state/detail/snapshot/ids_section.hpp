#pragma once

// The section of the state that says which ids are alive and which come next. `Ids` stands for IdPool or CapturedIds.

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "first_difference.hpp"
#include "member_sums.hpp"

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>

namespace gamekit::detail {

/// Whether a snapshot was captured from the World at hand. Only then do versions and numbers mean the same in both.
enum class Source : bool { Foreign, Own };

class CapturedIds {
public:
    using Keys = std::span<const ComponentKeyBase* const>;

    /// Its stamps leave out the blocks' tails.
    [[nodiscard]] const IdState& state() const noexcept { return state_; }
    [[nodiscard]] std::size_t liveCount() const noexcept { return state_.liveCount; }
    [[nodiscard]] std::size_t blockCount() const noexcept { return state_.blocks.size(); }
    [[nodiscard]] std::uint32_t indexCount() const noexcept {
        return static_cast<std::uint32_t>(blockCount() * kBlockSize);
    }

    /// The stamps of a block, up to its reach.
    [[nodiscard]] const std::uint32_t* stampsOf(std::size_t block) const noexcept {
        return state_.stamps.data() + firstStamps_[block];
    }

    /// For any index, also of a block that is still to come.
    [[nodiscard]] std::uint32_t stampAt(std::uint32_t index) const noexcept {
        const std::size_t block = index / kBlockSize;
        if (block >= blockCount()) {
            return (block < state_.firstGenerations.size() ? state_.firstGenerations[block] : 1) << kTagBits;
        }
        return wordInBlock(index) < state_.blocks[block].reach ? stampsOf(block)[index % kBlockSize]
                                                               : state_.blocks[block].tailStamp;
    }

    /// The live id at an index, or null.
    [[nodiscard]] EntityId idAt(std::uint32_t index) const noexcept {
        const std::uint32_t stamp = stampAt(index);
        return (stamp & kTagMask) != 0 ? IdBits::make(index, stamp) : EntityId{};
    }

    [[nodiscard]] bool isAlive(EntityId id) const noexcept { return id && idAt(id.index()) == id; }

    template <class Visitor>
    void eachLive(Visitor visit) const {
        for (std::uint32_t block = 0; block < blockCount(); ++block) {
            for (std::uint32_t slot = 0; slot < state_.blocks[block].reach * kWordSize; ++slot) {
                if ((stampsOf(block)[slot] & kTagMask) != 0) {
                    visit((block * kBlockSize) + slot);
                }
            }
        }
    }

    [[nodiscard]] std::uint32_t shapeCount() const noexcept { return static_cast<std::uint32_t>(shapes_.size()); }
    [[nodiscard]] std::uint64_t digestOf(std::uint32_t shape) const noexcept { return shapes_[shape].digest; }
    [[nodiscard]] Keys keysOf(std::uint32_t shape) const noexcept {
        return {shapeKeys_.data() + shapes_[shape].firstKey, shapes_[shape].keyCount};
    }

    void capture(const Storage& storage, Source source) {
        capture(storage.ids());
        if (source == Source::Foreign) { // a World's shapes only ever grow
            shapes_.clear();
            shapeKeys_.clear();
        }
        const Shapes& shapes = storage.signatures.shapes();
        while (shapeCount() < shapes.size()) {
            const Vector<StoreRecord*>& stores = shapes[shapeCount()].stores;
            addShape(stores.size(), [&](std::size_t position) { return &stores[position]->key(); });
        }
    }

    /// All but the shapes.
    void capture(const IdPool& ids) {
        const IdState& live = ids.state();
        state_.blocks = live.blocks;
        state_.firstGenerations = live.firstGenerations;
        state_.liveCount = live.liveCount;
        state_.tag = live.tag;
        state_.tagIsWires = live.tagIsWires;
        firstStamps_.resize(blockCount());
        std::uint32_t total = 0;
        for (std::size_t block = 0; block < blockCount(); ++block) {
            firstStamps_[block] = std::exchange(total, total + (state_.blocks[block].reach * kWordSize));
        }
        state_.stamps.resize(total);
        for (std::size_t block = 0; block < blockCount(); ++block) {
            if (const std::size_t count = std::size_t{state_.blocks[block].reach} * kWordSize; count != 0) {
                std::memcpy(&state_.stamps[firstStamps_[block]], ids.stampsOf(block), count * sizeof(std::uint32_t));
            }
        }
    }

    /// Numbers the next shape, whose keys `keyAt(position)` gives.
    template <class KeyAt>
    void addShape(std::size_t keyCount, KeyAt keyAt) {
        shapeKeys_.reserveMore(keyCount);
        CapturedShape& added = shapes_.push_back({0, shapeKeys_.size(), keyCount});
        for (std::size_t position = 0; position < keyCount; ++position) {
            added.digest += digestOfSpawnKey(*shapeKeys_.push_back(keyAt(position)));
        }
    }

    /// Gives the World's number for each captured shape, or none where they agree. After this, `restore` can't fail.
    void prepareRestore(Storage& storage, Source source, Vector<std::uint32_t>& shapeMap) const {
        shapeMap.clear();
        for (std::uint32_t shape = 0; source == Source::Foreign && shape < shapeCount(); ++shape) {
            Vector<StoreRecord*> stores;
            for (const ComponentKeyBase* key : keysOf(shape)) {
                stores.push_back(&storage.stores.require("Schema::restore", *key));
            }
            shapeMap.push_back(storage.signatures.shapes().numberOf(std::move(stores)));
        }
        storage.ids().reserveFor(state_, storage.signatures.shapes().size());
    }

    void restore(Storage& storage, const Vector<std::uint32_t>& shapeMap) const noexcept {
        storage.ids().adopt(state_, shapeMap);
    }

private:
    struct CapturedShape {
        std::uint64_t digest;
        std::size_t firstKey;
        std::size_t keyCount;
    };

    IdState state_;
    Vector<std::uint32_t> firstStamps_; // by block
    Vector<CapturedShape> shapes_;
    Vector<const ComponentKeyBase*> shapeKeys_;
};

/// `shapes.digestOf(number)` stands for a shape. Equal states may have different reaches, which the sum doesn't show.
template <class Ids, class ShapeDigests>
void hashIds(Hasher& hasher, const Ids& ids, const ShapeDigests& shapes) {
    const IdState& state = ids.state();
    const std::uint32_t* const factors = laneFactors();
    for (std::size_t block = 0; block < state.blocks.size(); ++block) {
        const std::uint32_t* const stamps = ids.stampsOf(block);
        const std::uint32_t end = state.blocks[block].reach * kWordSize;
        const std::uint32_t last = end == kBlockSize ? stamps[end - 1] : state.blocks[block].tailStamp;
        hasher.add(shapes.digestOf(state.blocks[block].shape));
        hasher.add(std::uint64_t{untaggedStamp(last)});
        hasher.add(sumOfStamps(stamps, end, last, factors));
    }
    for (std::size_t block = state.blocks.size(); block < state.firstGenerations.size(); ++block) {
        if (state.firstGenerations[block] != 1) {
            hasher.add((std::uint64_t{block} << 32) | state.firstGenerations[block]);
        }
    }
}

/// Visits the indices below `limit` that either snapshot's blocks have reached, and the first of each tail.
template <class Visitor>
void eachReached(const CapturedIds& left, const CapturedIds& right, const FirstDifference& limit, Visitor visit) {
    const auto reachOf = [](const CapturedIds& ids, std::size_t block) {
        return block < ids.blockCount() ? ids.state().blocks[block].reach * kWordSize : 0;
    };
    for (std::uint32_t block = 0;
         block < left.state().firstGenerations.size() || block < right.state().firstGenerations.size(); ++block) {
        const std::uint32_t reach =
            reachOf(left, block) > reachOf(right, block) ? reachOf(left, block) : reachOf(right, block);
        for (std::uint32_t slot = 0; slot <= reach && slot < kBlockSize && (block * kBlockSize) + slot < limit.index();
             ++slot) {
            visit((block * kBlockSize) + slot);
        }
    }
}

/// Visits the members below the first difference so far, which both snapshots have once their live ids are compared.
template <class Visitor>
void eachSharedMember(const CapturedIds& ids, const FirstDifference& first, Visitor visit) {
    ids.eachLive([&](std::uint32_t index) {
        if (index < first.index()) {
            visit(index);
        }
    });
}

inline void diffLiveIds(const CapturedIds& left, const CapturedIds& right, FirstDifference& first) {
    eachReached(left, right, first,
                [&](std::uint32_t index) { first.compare(index, "id", left.idAt(index), right.idAt(index)); });
}

/// Such as `{pos, vel}`. Empty for a block that doesn't exist.
inline std::string spawnKeysText(const CapturedIds& ids, std::size_t block) {
    if (block >= ids.blockCount()) {
        return {};
    }
    Vector<std::string_view> labels;
    for (const ComponentKeyBase* key : ids.keysOf(ids.state().blocks[block].shape)) {
        labels.push_back(key->label());
        for (std::size_t at = labels.size() - 1; at > 0 && labels[at] < labels[at - 1]; --at) {
            std::swap(labels[at], labels[at - 1]);
        }
    }
    std::string text = "{";
    for (const std::string_view label : labels) {
        text += join({text.size() > 1 ? ", " : "", label});
    }
    return text + "}";
}

inline void diffFutureIds(const CapturedIds& left, const CapturedIds& right, FirstDifference& first) {
    const auto digestOf = [](const CapturedIds& ids, std::size_t block) {
        return block < ids.blockCount() ? ids.digestOf(ids.state().blocks[block].shape) : ~std::uint64_t{0};
    };
    eachReached(left, right, first, [&](std::uint32_t index) {
        const std::uint32_t a = left.stampAt(index) >> kTagBits;
        const std::uint32_t b = right.stampAt(index) >> kTagBits;
        const std::size_t block = index / kBlockSize;
        if (first.isFound()) {
            return;
        }
        if (a != b) {
            first.compare(kNoIndex, join({"next generation of index ", toText(index)}), toText(a), toText(b));
        } else if (index % kBlockSize == 0 && digestOf(left, block) != digestOf(right, block)) {
            first.compare(kNoIndex, join({"spawn keys of the block at index ", toText(index)}),
                          spawnKeysText(left, block), spawnKeysText(right, block));
        }
    });
}

} // namespace gamekit::detail
