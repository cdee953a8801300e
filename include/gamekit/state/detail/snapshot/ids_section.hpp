#pragma once

// The section of the state that says which ids are alive and which come next. `Ids` stands for IdPool or CapturedIds.

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "first_difference.hpp"
#include "member_sums.hpp"
#include "memo.hpp"
#include "shared_pages.hpp"

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>

namespace gamekit::detail {

/// What a checksum takes from a block's members.
struct BlockSums {
    std::uint64_t places = 0;
    std::uint64_t definitions = 0;
};

struct IdPage {
    IdBlock block;
    Vector<std::uint32_t> stamps; // without the tail
    Memo<std::uint64_t> sumOfStamps;
    Memo<BlockSums> sumsOfMembers; // a block's version stands for its records and links too
};

class CapturedIds {
public:
    using Keys = std::span<const ComponentKeyBase* const>;

    [[nodiscard]] const IdTotals& state() const noexcept { return state_; }
    [[nodiscard]] const SharedPages<IdPage>& pages() const noexcept { return pages_; }
    [[nodiscard]] std::size_t liveCount() const noexcept { return state_.liveCount; }
    [[nodiscard]] std::size_t blockCount() const noexcept { return blockCount_; }
    [[nodiscard]] const IdBlock& block(std::size_t number) const noexcept { return pages_.find(number)->block; }
    [[nodiscard]] std::uint32_t indexCount() const noexcept {
        return static_cast<std::uint32_t>(blockCount() * kBlockSize);
    }

    /// The stamps of a block, up to its reach.
    [[nodiscard]] const std::uint32_t* stampsOf(std::size_t block) const noexcept {
        return pages_.find(block)->stamps.data();
    }

    /// For any index, also of a block that is still to come.
    [[nodiscard]] std::uint32_t stampAt(std::uint32_t index) const noexcept {
        const std::size_t number = index / kBlockSize;
        const IdPage* const page = pages_.find(number);
        if (page == nullptr) {
            return (number < state_.firstGenerations.size() ? state_.firstGenerations[number] : 1) << kTagBits;
        }
        return index % kBlockSize < page->stamps.size() ? page->stamps[index % kBlockSize] : page->block.tailStamp;
    }

    /// The live id at an index, or null.
    [[nodiscard]] EntityId idAt(std::uint32_t index) const noexcept {
        const std::uint32_t stamp = stampAt(index);
        return (stamp & kTagMask) != 0 ? IdBits::make(index, stamp) : EntityId{};
    }

    [[nodiscard]] bool isAlive(EntityId id) const noexcept { return id && idAt(id.index()) == id; }

    template <class Visitor>
    void eachLive(Visitor visit) const {
        pages_.each([&](std::uint32_t number, const IdPage& page) {
            for (std::uint32_t slot = 0; slot < page.stamps.size(); ++slot) {
                if ((page.stamps[slot] & kTagMask) != 0) {
                    visit((number * kBlockSize) + slot);
                }
            }
        });
    }

    [[nodiscard]] std::uint32_t shapeCount() const noexcept { return static_cast<std::uint32_t>(shapes_.size()); }
    [[nodiscard]] std::uint64_t digestOf(std::uint32_t shape) const noexcept { return shapes_[shape].digest; }
    [[nodiscard]] Keys keysOf(std::uint32_t shape) const noexcept {
        return {shapeKeys_.data() + shapes_[shape].firstKey, shapes_[shape].keyCount};
    }

    void capture(const Storage& storage, Source source, CapturedIds* latest) {
        capture(storage.ids(), source, latest);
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
    void capture(const IdPool& ids, Source source, CapturedIds* latest = nullptr) {
        state_ = ids.state();
        blockCount_ = ids.blockCount();
        pages_.capture(ids.versions(), source, latest != nullptr ? &latest->pages_ : nullptr,
                       [&](IdPage& page, std::uint32_t number) {
                           page.sumOfStamps.forget();
                           page.sumsOfMembers.forget();
                           page.block = ids.block(number);
                           const std::size_t count = std::size_t{page.block.reach} * kWordSize;
                           page.stamps.resize(count);
                           if (count != 0) {
                               std::memcpy(page.stamps.data(), ids.stampsOf(number), count * sizeof(std::uint32_t));
                           }
                       });
    }

    void sharePages(const CapturedIds& other) { pages_.share(other.pages_); }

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
        storage.ids().reserveFor(state_, blockCount_, storage.signatures.shapes().size());
    }

    /// The last of the sections that go by the ids' versions, since it sets those.
    void restore(IdPool& ids, Source source, const Vector<std::uint32_t>& shapeMap) const noexcept {
        ids.adoptTotals(state_, blockCount_);
        pages_.eachChanged(ids.versions(), source, [&](std::uint32_t number, const IdPage* page) {
            if (page != nullptr) {
                IdBlock wanted = page->block;
                wanted.shape = shapeMap.empty() ? wanted.shape : shapeMap[wanted.shape];
                ids.adoptBlock(number, wanted, page->stamps.data());
                if (source == Source::Own) {
                    ids.versions().revertTo(number, pages_.version(number));
                }
            }
        });
        if (source == Source::Own) {
            pages_.revertGroups(ids.versions());
        }
    }

private:
    struct CapturedShape {
        std::uint64_t digest;
        std::size_t firstKey;
        std::size_t keyCount;
    };

    IdTotals state_;
    std::size_t blockCount_ = 0;
    SharedPages<IdPage> pages_;
    Vector<CapturedShape> shapes_;
    Vector<const ComponentKeyBase*> shapeKeys_;
};

/// What `compute` gives for a block. A page remembers it.
template <class T, class Compute>
T sumOfBlock(const CapturedIds& ids, std::size_t block, Memo<T> IdPage::* memo, Compute compute) {
    return (ids.pages().find(block)->*memo).get(compute);
}

template <class T, class Compute>
T sumOfBlock(const IdPool& /*ids*/, std::size_t /*block*/, Memo<T> IdPage::* /*memo*/, Compute compute) {
    return compute();
}

/// `shapes.digestOf(number)` stands for a shape. Equal states may have different reaches, which the sum doesn't show.
template <class Ids, class ShapeDigests>
void hashIds(Hasher& hasher, const Ids& ids, const ShapeDigests& shapes) {
    const IdTotals& state = ids.state();
    const std::uint32_t* const factors = laneFactors();
    for (std::size_t block = 0; block < ids.blockCount(); ++block) {
        const std::uint32_t* const stamps = ids.stampsOf(block);
        const std::uint32_t end = ids.block(block).reach * kWordSize;
        const std::uint32_t last = end == kBlockSize ? stamps[end - 1] : ids.block(block).tailStamp;
        hasher.add(shapes.digestOf(ids.block(block).shape));
        hasher.add(std::uint64_t{untaggedStamp(last)});
        hasher.add(
            sumOfBlock(ids, block, &IdPage::sumOfStamps, [&] { return sumOfStamps(stamps, end, last, factors); }));
    }
    for (std::size_t block = ids.blockCount(); block < state.firstGenerations.size(); ++block) {
        if (state.firstGenerations[block] != 1) {
            hasher.add((std::uint64_t{block} << 32) | state.firstGenerations[block]);
        }
    }
}

/// Visits the indices below `limit` that either snapshot's blocks have reached, and the first of each tail.
template <class Visitor>
void eachReached(const CapturedIds& left, const CapturedIds& right, const FirstDifference& limit, Visitor visit) {
    const auto reachOf = [](const CapturedIds& ids, std::size_t block) {
        return block < ids.blockCount() ? ids.block(block).reach * kWordSize : 0;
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
    for (const ComponentKeyBase* key : ids.keysOf(ids.block(block).shape)) {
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
        return block < ids.blockCount() ? ids.digestOf(ids.block(block).shape) : ~std::uint64_t{0};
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
