#pragma once

// The order of a query's last pass. Those whose keys are the same in the next pass are in order already, so only the
// others are sorted, and then merged in. Rows are in id order, so comparing them breaks ties by id.

#include "../../core/detail/vector.hpp"
#include "../../core/entity_id.hpp"
#include "sort_keys.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

template <class Key>
class KeptOrder {
public:
    struct Row {
        EntityId id;
        Key key;
    };

    /// To be filled in id order before each `sort`.
    [[nodiscard]] Vector<Row>& nextRows() noexcept { return nextRows_; }

    [[nodiscard]] const Vector<Row>& rows() const noexcept { return rows_; }
    [[nodiscard]] const Vector<Ranked<Key>>& order() const noexcept { return order_; }

    /// Takes up the next rows. If it throws, it keeps the last ones and their order.
    void sort() {
        findChanges();
        sortRanked(changed_, scratch_);

        scratch_.resize(nextRows_.size()); // the last step that can fail

        Ranked<Key>* merged = scratch_.begin();
        Ranked<Key>* change = changed_.begin();
        for (Ranked<Key>& last : order_) {
            if (const std::uint32_t row = nextRowOf_[last.row]; row != kNoRow) {
                Ranked<Key> kept{std::move(last.key), row};
                while (change != changed_.end() && *change < kept) {
                    *merged++ = std::move(*change++);
                }
                *merged++ = std::move(kept);
            }
        }
        std::move(change, changed_.end(), merged);
        order_.swap(scratch_);
        rows_.swap(nextRows_);
    }

private:
    static constexpr std::uint32_t kNoRow = ~std::uint32_t{0};

    void findChanges() {
        changed_.clear();
        nextRowOf_.assign(rows_.size(), kNoRow);
        const Row* const lastRows = rows_.data();
        const std::size_t lastCount = rows_.size();
        std::size_t last = 0;
        for (std::uint32_t row = 0; row < nextRows_.size(); ++row) {
            const Row& next = nextRows_[row];
            while (last < lastCount && lastRows[last].id < next.id) {
                ++last;
            }
            if (last < lastCount && lastRows[last].id == next.id && lastRows[last].key == next.key) [[likely]] {
                nextRowOf_[last++] = row;
            } else {
                changed_.push_back({next.key, row});
            }
        }
    }

    Vector<Row> rows_;
    Vector<Ranked<Key>> order_;

    Vector<Row> nextRows_;
    Vector<std::uint32_t> nextRowOf_; // for each of the last rows that is unchanged
    Vector<Ranked<Key>> changed_;
    Vector<Ranked<Key>> scratch_;
};

} // namespace gamekit::detail
