#pragma once

#include "query_run.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace gamekit::detail {

struct QueryEnd {};

/// Walks a query for a range-for. It holds the guard until it reaches the end or is destroyed.
template <class... Terms>
class QueryIterator {
    using Run = QueryRun<Terms...>;

public:
    using value_type = typename Run::Row;
    using difference_type = std::ptrdiff_t;

    QueryIterator(Members& members, const typename Run::Keys& keys, const QueryFilter& filter)
        : run_{std::in_place, "Query::begin", members, keys, filter}, cursor_{run_->selection().all()} {
        settle();
    }

    QueryIterator(QueryIterator&& other) noexcept { *this = std::move(other); }
    ~QueryIterator() = default;

    QueryIterator& operator=(QueryIterator&& other) noexcept {
        run_ = std::move(other.run_);
        if (run_.has_value()) {
            run_->settleIn();
        }
        cursor_ = other.cursor_;
        position_ = other.position_;
        candidates_ = other.candidates_;
        return *this;
    }

    value_type operator*() const {
        return requireRun("Query::iterator::operator*").row(candidates_.indices[position_]);
    }
    bool operator==(QueryEnd /*end*/) const noexcept { return !run_.has_value(); }

    QueryIterator& operator++() {
        if (const bool checks =
                requireRun("Query::iterator::operator++").selection().conditions().involveCustomStores();
            ++position_ == candidates_.count || checks) [[unlikely]] {
            settle();
        }
        return *this;
    }
    void operator++(int) { ++*this; }

private:
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Run& requireRun(const char* operation) const {
        if (!run_.has_value()) [[unlikely]] {
            fail<InvalidOperation>({operation}, "the iterator is at the end of its query; compare it with end() first");
        }
        return *run_;
    }

    /// Moves to the first match from here on.
    GAMEKIT_DETAIL_NOINLINE void settle() {
        const auto& selection = run_->selection();
        for (;; ++position_) {
            if (position_ == candidates_.count) {
                position_ = 0;
                if (!selection.nextCandidates(cursor_, candidates_)) {
                    run_.reset();
                    return;
                }
            }
            if (selection.accepts(candidates_.indices[position_])) {
                return;
            }
        }
    }

    std::optional<Run> run_;
    Cursor cursor_;
    std::uint32_t position_ = 0;
    Candidates candidates_;
};

} // namespace gamekit::detail
