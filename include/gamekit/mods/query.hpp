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
        const auto walk = [](const auto& run, const auto call, bool paged) {
            if (paged) [[likely]] {
                run.visit(run.selection().all(), call);
                return;
            }
            bool going = true;
            const auto visit = [&](auto... row) { return detail::callVisitor(call, row...); };
            run.selection().eachIndex([&](std::uint32_t index) { going = going && std::apply(visit, run.row(index)); });
        };
        start<kWidest>("mods::Query::each", walk, visitor, handles...);
    }

    /// Like `each`, on the game's job system, as gamekit::Query::eachParallel is.
    template <class Executor, class Visitor, class... T>
    void eachParallel(Executor&& executor, const Visitor& visitor, const Field<T>&... handles) const {
        const char* const operation = "mods::Query::eachParallel";
        detail::WorldCore& core = *core_;
        const auto walk = [&](const auto& run, const auto& model, bool paged) {
            core.storage.guard.requireOutsideVisit({operation});
            std::array<detail::WalkPart, detail::kMaxParts> parts;
            if (const std::size_t partCount = run.selection().split(parts); partCount != 0) {
                const auto work = [&](std::size_t number) {
                    const auto call = model;
                    detail::WalkPart part = parts[number];
                    part.lastIndex -= paged || part.splitsWords() ? 0U : 1U; // one with bounds is visited by index
                    run.visitPart(part, call);
                };
                detail::ParallelRun{core.storage, core.commands.current(), partCount, work}.run(
                    detail::BorrowedExecutor{executor});
            }
        };
        start<kWidest>(operation, walk, visitor, handles...);
    }

private:
    using Places = std::initializer_list<const detail::FieldPlace*>;

    static constexpr std::size_t kWidest = 4;

    /// Calls `walk(run, its visitor, paged)`. Numbers that fill their components, `Width` or fewer to each, get a loop
    /// of their own.
    template <std::size_t Width, class Walk, class Visitor, class... T>
    void start(const char* operation, const Walk& walk, Visitor& visitor, const Field<T>&... handles) const {
        constexpr std::size_t width = Width != 0 ? Width : 1;
        constexpr std::size_t size = Width * detail::kSizeOfNumbers<T...>;
        if constexpr (Width == 0 || (size != 0 && sizeof...(T) % width == 0)) {
            if (const Places places{&handles.place_...}; Width == 0 || fillValues(places, width, size)) {
                using Call = detail::FieldVisitor<Visitor, width, size, std::make_index_sequence<sizeof...(T) / width>,
                                                  std::index_sequence_for<T...>, T...>;
                const bool paged = review(operation, places);
                typename Call::Run::Keys keys{};
                for (std::size_t value = 0; value != keys.size(); ++value) {
                    keys[value] = {places.begin()[value * width]->key};
                }
                const typename Call::Run run{operation, *core_, keys, filter_};
                walk(run, Call{&visitor, {handles.place_.offset...}}, paged);
                return;
            }
        }
        if constexpr (Width != 0) {
            start<Width - 1>(operation, walk, visitor, handles...);
        }
    }

    /// True if each `width` of the fields, in order, are all of one value of this size.
    [[nodiscard]] bool fillValues(Places places, std::size_t width, std::size_t size) const noexcept;

    /// Refuses a field that a pass may not reach. True if all are in paged stores.
    bool review(const char* operation, Places places) const;

    detail::WorldCore* core_;
    std::array<const ComponentKeyBase*, detail::QueryFilter::kMaxKeys> with_{};
    detail::QueryFilter filter_;
};

} // namespace gamekit::mods

#ifndef GAMEKIT_COMPILED
#include "query.ipp"
#endif
