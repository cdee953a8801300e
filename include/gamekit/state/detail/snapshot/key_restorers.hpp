#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "value_restorer.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// A ValueRestorer for each key of a snapshot, or for each page of a const key that differs.
class KeyRestorers {
public:
    void prepare(WorldCore& world, const SnapshotData& snapshot, Source source, const Turnover& turnover,
                 const Vector<std::uint32_t>& shapeMap) {
        storage_ = &world.storage;
        snapshot_ = &snapshot;
        source_ = source;
        restorers_.reserve(snapshot.columns.size());
        const auto add = [&](const RestoredValues& values) {
            restorers_.growTo(count_ + 1);
            restorers_[count_++].prepare(world, snapshot, values, turnover, shapeMap);
        };
        for (const CapturedValues& column : snapshot.columns) {
            if (!column.isPaged()) {
                add({&column.entry, &column, column.count});
                continue;
            }
            std::size_t count = 0;
            column.pages.eachChanged(versionsOf(column), source, [&](std::uint32_t number, const CapturedList* page) {
                if (page != nullptr || source == Source::Own) {
                    count += page != nullptr ? page->count : 0;
                    add({&column.entry, page != nullptr ? page : &none_, count, number});
                }
            });
        }
    }

    void each(void (ValueRestorer::*step)(FirstError&), FirstError& errors) {
        for (std::size_t position = 0; position < count_; ++position) {
            (restorers_[position].*step)(errors);
        }
    }

    /// Gives the const keys' pages their captured versions, once all is written. If hooks have run, they may have set
    /// any value that is there.
    void settleVersions(bool hooksHaveRun, FirstError& errors) const {
        for (const CapturedValues& column : snapshot_->columns) {
            if (source_ == Source::Foreign || !column.isPaged()) {
                continue;
            }
            const StoreRecord& record = *storage_->stores.find(*column.entry.key);
            column.pages.eachChanged(versionsOf(column), source_, [&](std::uint32_t number, const CapturedList* page) {
                if (hooksHaveRun && page != nullptr) {
                    page->each([&](std::uint32_t index, std::uint32_t position) {
                        if (record.column().has(index)) {
                            errors.run([&] {
                                rewriteState(column.entry, record.column().at(index), page->values.at(position));
                            });
                        }
                    });
                }
                errors.failed() ? versionsOf(column).touch(number)
                                : versionsOf(column).revertTo(number, column.pages.version(number));
            });
            column.pages.revertGroups(versionsOf(column));
        }
    }

    void clear() noexcept {
        while (count_ != 0) {
            restorers_[--count_].clear();
        }
    }

private:
    [[nodiscard]] PageVersions& versionsOf(const CapturedValues& column) const noexcept {
        return *storage_->stores.find(*column.entry.key)->versions();
    }

    Storage* storage_ = nullptr;
    const SnapshotData* snapshot_ = nullptr;
    Source source_ = Source::Foreign;
    Vector<ValueRestorer> restorers_; // kept for their memory
    std::size_t count_ = 0;
    CapturedList none_;
};

} // namespace gamekit::detail
