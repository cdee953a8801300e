#pragma once

// All of a Grid's items. A rebuild gives one layer. Changes leave that alone: an item that goes is only struck out, and
// those that arrive make a new layer on top, which swallows the layers that are not far larger than itself. So there
// are few layers, and over time a change costs about the logarithm of the whole.

#include "../found.hpp"
#include "cell_tree.hpp"
#include "nearest.hpp"
#include "points.hpp"
#include "short_list.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace gamekit::spatial::detail {

/// The ids must have different indices.
inline void sortById(ShortList<EntityId>& list) noexcept {
    constexpr std::size_t few = 32;
    EntityId* const ids = list.data();
    const std::size_t count = list.size();
    if (count > few) {
        std::sort(ids, ids + count);
    } else if (count > 1) { // counting those before each one takes no branch that depends on them
        EntityId unsorted[few];
        std::uint32_t indices[few + 4];
        for (std::size_t position = 0; position < count; ++position) {
            unsorted[position] = ids[position];
            indices[position] = ids[position].index();
        }
        std::fill_n(indices + count, 4, ~0U);
        for (std::size_t position = 0; position < count; ++position) {
            std::uint32_t before = 0;
            for (std::size_t other = 0; other < (count + 3) / 4 * 4; ++other) {
                before += indices[other] < indices[position] ? 1U : 0U;
            }
            ids[before] = unsorted[position];
        }
    }
}

/// After anything here throws, `clear` it.
template <class Scalar, std::size_t N>
class Layers {
public:
    using Entry = Item<Scalar, N>;

    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        for (const Layer& layer : layers()) {
            count += layer.size();
        }
        return count;
    }

    /// Starts again with what `fill(items)` leaves there, in id order. Call `clear` before any `add` or `remove`.
    template <class Fill>
    void rebuild(Fill fill) {
        clear();
        layers_.growTo(1);
        fill(layers_[0].items);
        raiseLayer();
    }

    void clear() noexcept {
        count_ = 0;
        layerOf_.clear();
        arrivals_.clear();
    }

    /// They must come in id order, and count from the next `settle`.
    void add(const Entry& item) { arrivals_.push_back(item); }

    /// Does nothing if it is not here.
    void remove(EntityId id) noexcept {
        if (id.index() < layerOf_.size() && layerOf_[id.index()] != 0) {
            ++layers_[layerOf_[id.index()] - 1U].struck;
            layerOf_[id.index()] = 0;
        }
    }

    void settle() {
        std::size_t sound = 0;
        while (sound < count_ && layers_[sound].struck <= layers_[sound].size()) {
            ++sound;
        }
        while (count_ > sound || (count_ != 0 && layers_[count_ - 1].size() <= kRatio * arrivals_.size())) {
            mergeInto(arrivals_, --count_, merged_);
        }
        if (!arrivals_.empty()) {
            layers_.growTo(count_ + 1);
            layers_[count_].items = arrivals_; // a swap would hand the large buffers up to the small layers
            layerOf_.growTo(std::size_t{arrivals_.back().id.index()} + 1);
            for (const Entry& item : arrivals_) {
                layerOf_[item.id.index()] = static_cast<std::uint8_t>(count_ + 1);
            }
            arrivals_.clear();
            raiseLayer();
        }
    }

    /// Every item, in id order.
    [[nodiscard]] std::span<const Entry> all(Vector<Entry>& memory) const {
        if (count_ == 1 && layers_[0].struck == 0) {
            return {layers_[0].items.data(), layers_[0].items.size()};
        }
        Vector<Entry> scratch;
        for (std::size_t number = count_; number-- != 0;) {
            mergeInto(memory, number, scratch);
        }
        return {memory.data(), memory.size()};
    }

    /// Those in a Box or a Ball, in id order. With an id, only those after it.
    template <class Shape>
    [[nodiscard]] Found inside(const Shape& shape, EntityId after = {}) const {
        Found found;
        for (std::size_t number = 0; number < count_; ++number) {
            const std::size_t first = found.ids_.size();
            layers_[number].tree.collect(shape, found.ids_);
            if (layers_[number].struck != 0) {
                found.ids_.keepFrom(first, [&](EntityId id) { return holds(number, id); });
            }
        }
        if (after) {
            found.ids_.keepFrom(0, [after](EntityId id) { return after < id; });
        }
        sortById(found.ids_);
        return found;
    }

    template <class Filter>
    [[nodiscard]] Found nearest(const Ball<N>& ball, std::size_t count, Filter& filter) const {
        Found found;
        if (const std::size_t wanted = (std::min)(count, size()); wanted != 0) {
            BestFew best{wanted, ball.radius * ball.radius};
            for (std::size_t number = 0; number < count_; ++number) {
                const auto passes = [&](EntityId id) { return holds(number, id) && filter(id); };
                const CellTree<Scalar, N>& tree = layers_[number].tree;
                NearestSearch<Scalar, N, decltype(passes)>{tree, ball.centre, passes, best}.search(tree.root());
            }
            best.finish(found.ids_);
        }
        return found;
    }

private:
    struct Layer {
        [[nodiscard]] std::size_t size() const noexcept { return items.size() - struck; }

        Vector<Entry> items; // in id order
        std::size_t struck = 0;
        CellTree<Scalar, N> tree;
    };

    static constexpr std::size_t kRatio = 8;

    [[nodiscard]] std::span<const Layer> layers() const noexcept { return {layers_.data(), count_}; }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool holds(std::size_t number, EntityId id) const noexcept {
        return layers_[number].struck == 0 || layerOf_[id.index()] == number + 1;
    }

    void raiseLayer() {
        Layer& layer = layers_[count_];
        layer.struck = 0;
        layer.tree.build({layer.items.data(), layer.items.size()});
        ++count_;
    }

    void mergeInto(Vector<Entry>& items, std::size_t number, Vector<Entry>& scratch) const {
        scratch.clear();
        scratch.reserve(items.size() + layers_[number].size());
        const Entry* next = items.begin();
        for (const Entry& item : layers_[number].items) {
            if (holds(number, item.id)) {
                for (; next != items.end() && next->id < item.id; ++next) {
                    scratch.push_back(*next);
                }
                scratch.push_back(item);
            }
        }
        for (; next != items.end(); ++next) {
            scratch.push_back(*next);
        }
        items.swap(scratch);
    }

    Vector<Layer> layers_; // the largest first; those past `count_` only keep their memory
    std::size_t count_ = 0;

    Vector<std::uint8_t> layerOf_; // by an id's index: 1 + its layer, or 0
    Vector<Entry> arrivals_;
    Vector<Entry> merged_;
};

} // namespace gamekit::spatial::detail
