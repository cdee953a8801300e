#pragma once

#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "detail/field_walk.hpp"
#include "field.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace gamekit::mods {

/// A list of keys that is known only at run time.
using Keys = std::vector<const ComponentKeyBase*>;

/// Visits the members that have all of some keys, as gamekit::Query does. It borrows its World, and can be kept.
class Query {
public:
    /// A query for the members that have all of `with` and none of `without`, each of which has at most 8 keys. Throws
    /// InvalidOperation for a null key.
    Query(World& world, const Keys& with, const Keys& without = {});

    /// This query, without inactive members.
    [[nodiscard]] Query activeOnly() const noexcept {
        Query narrowed = *this;
        narrowed.filter_.excludeInactive();
        return narrowed;
    }

    /// How many members match.
    [[nodiscard]] std::size_t count() const;

    /// Calls `visitor(T&...)` with these fields of each match. It may take an `EntityId` first, and may return
    /// Visit::Stop. Throws InvalidOperation for a field whose key is not in `with`, or that Field::get would refuse.
    template <class Visitor, class... T>
    void each(Visitor&& visitor, const Field<T>&... handles) const {
        const char* const operation = "mods::Query::each";
        using Call = detail::FieldVisitor<std::remove_reference_t<Visitor>, std::index_sequence_for<T...>, T...>;
        const bool paged = review(operation, {&handles.place_...});
        const typename Call::Run run{operation, *core_, {detail::TermKeys{handles.place_.key}...}, filter_};
        const Call call{&visitor, {handles.place_.offset...}};
        if (paged) [[likely]] {
            run.visit(run.selection().all(), call);
            return;
        }
        bool going = true;
        run.selection().eachIndex([&](std::uint32_t index) {
            going = going && std::apply([&](auto... row) { return detail::callVisitor(call, row...); }, run.row(index));
        });
    }

    /// Like `each`, on the game's job system, as gamekit::Query::eachParallel is.
    template <class Executor, class Visitor, class... T>
    void eachParallel(Executor&& executor, const Visitor& visitor, const Field<T>&... handles) const {
        const char* const operation = "mods::Query::eachParallel";
        using Call = detail::FieldVisitor<const Visitor, std::index_sequence_for<T...>, T...>;
        const bool paged = review(operation, {&handles.place_...});
        const typename Call::Run run{operation, *core_, {detail::TermKeys{handles.place_.key}...}, filter_};
        core_->storage.guard.requireOutsideVisit({operation});
        std::array<detail::WalkPart, detail::kMaxParts> parts;
        if (const std::size_t partCount = run.selection().split(parts); partCount != 0) {
            const auto work = [&](std::size_t number) {
                const Call call{&visitor, {handles.place_.offset...}};
                detail::WalkPart part = parts[number];
                part.lastIndex -= paged || part.splitsWords() ? 0U : 1U; // one with bounds is visited by index
                run.visitPart(part, call);
            };
            detail::ParallelRun{core_->storage, core_->commands.current(), partCount, work}.run(
                detail::BorrowedExecutor{executor});
        }
    }

private:
    /// Refuses a field that a pass may not reach. True if all are in paged stores.
    bool review(const char* operation, std::initializer_list<const detail::FieldPlace*> places) const;

    detail::WorldCore* core_;
    std::array<const ComponentKeyBase*, detail::QueryFilter::kMaxKeys> with_{};
    detail::QueryFilter filter_;
};

} // namespace gamekit::mods

#ifndef GAMEKIT_COMPILED
#include "query.ipp"
#endif
