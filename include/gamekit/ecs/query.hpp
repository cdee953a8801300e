#pragma once

#include "../core/keys.hpp"
#include "../fwd.hpp"
#include "detail/query/query_chunks.hpp"
#include "detail/query/query_iterator.hpp"
#include "detail/query/query_run.hpp"
#include "detail/threads/parallel_run.hpp"
#include "detail/world_core.hpp"
#include "member_ref.hpp"
#include "visit.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace gamekit {

/// Visits the members that have all of some components, in ascending id order. It borrows its World, and can be kept.
///
/// While a query runs, direct structural changes throw InvalidOperation; defer them. Running a query whose keys lack
/// a store throws MissingRegistration. `Query<>` has no key and matches every member; that of a const World is a
/// `Query<const void>`. If all keys are const and the World is not, `void` stands first: `Query<void, const Tile>`.
template <class... Terms>
class Query {
    using Run = detail::QueryRun<Terms...>;
    // Not taken from Run, which deducing the constructor's types must not instantiate.
    using WorldType = std::conditional_t<detail::kIsReadOnly<Terms...>, const World, World>;
    using KeyArray = std::array<detail::TermKeys, (std::size_t{!std::is_void_v<Terms>} + ... + 0)>;

    template <class Key>
    using OptionalTerm = Optional<std::conditional_t<Run::kReadOnly, const detail::ValueOf<Key>, detail::SeenOf<Key>>>;

public:
    /// The same as `world.query(keys...)`.
    // NOLINTNEXTLINE(modernize-use-constraints): clang 14 ignores `requires` when it deduces the class
    template <detail::NamedComponentKey... Keys, class = std::enable_if_t<sizeof...(Keys) == sizeof...(Terms)>>
        requires((std::same_as<detail::SeenOf<Keys>, Terms> || std::same_as<const detail::SeenOf<Keys>, Terms>) && ...)
    explicit Query(WorldType& world, Keys&&... keys) noexcept
        : core_{&detail::WorldAccess::core(world)}, keys_{detail::TermKeys{&keys}...} {}

    /// This query, only for the members that have all of these components or relations too. The visitor doesn't get
    /// them. `with` and `anyOf` take at most 8 keys in all.
    template <detail::NamedStoreKey... Keys>
    [[nodiscard]] Query with(Keys&&... keys) const {
        Query narrowed = *this;
        (narrowed.filter_.want("Query::with", keys, true), ...);
        return narrowed;
    }

    /// This query, only for the members that have at least one of these components or relations. Each call must be
    /// satisfied.
    template <detail::NamedStoreKey First, detail::NamedStoreKey... Rest>
    [[nodiscard]] Query anyOf(First&& key, Rest&&... keys) const {
        Query narrowed = *this;
        (narrowed.filter_.want("Query::anyOf", keys, false), ...);
        narrowed.filter_.want("Query::anyOf", key, true);
        return narrowed;
    }

    /// This query, without the members that have any of these components. A query leaves out at most 8 keys.
    template <detail::NamedStoreKey... Keys>
    [[nodiscard]] Query without(Keys&&... keys) const {
        Query narrowed = *this;
        (narrowed.filter_.exclude(keys), ...);
        return narrowed;
    }

    /// This query, without inactive members.
    [[nodiscard]] Query activeOnly() const noexcept {
        Query narrowed = *this;
        narrowed.filter_.excludeInactive();
        return narrowed;
    }

    /// This query, with a further `T*` argument for each key: null where the member lacks that component.
    template <detail::NamedComponentKey... Keys>
    [[nodiscard]] Query<Terms..., OptionalTerm<Keys>...> optional(Keys&&... keys) const noexcept {
        return extended<OptionalTerm<Keys>...>(nullptr, keys...);
    }

    /// This query, with a further `const T*` argument for each key: the parent's component. It is null for a root, and
    /// where the parent lacks it.
    template <detail::NamedComponentKey... Keys>
    [[nodiscard]] Query<Terms..., OfParent<detail::ValueOf<Keys>>...> parent(Keys&&... keys) const noexcept {
        return extended<OfParent<detail::ValueOf<Keys>>...>(nullptr, keys...);
    }

    /// This query, with a further `const T*` argument for each key: the component of the member's target. It is null
    /// where there is no target, or that lacks it.
    template <detail::NamedRelationKey Relation, detail::NamedComponentKey... Keys>
    [[nodiscard]] Query<Terms..., OfTarget<detail::ValueOf<Keys>>...> target(Relation&& relation,
                                                                             Keys&&... keys) const noexcept {
        return extended<OfTarget<detail::ValueOf<Keys>>...>(&relation, keys...);
    }

    /// Calls `visitor(values...)` for each match. It may take an `EntityId` or an `Entity&` first (which builds the
    /// objects of spawned members), and may return Visit::Stop.
    template <class Visitor>
    void each(Visitor&& visitor) const {
        requireDeclared<std::remove_reference_t<Visitor>>("Query::each");
        const Run run{"Query::each", *core_, keys_, filter_};
        run.visit(run.selection().all(), visitor);
    }

    /// Like `each`, but parents come before their children. The order is that of the ids, except that a member's
    /// ancestors that have not been visited yet come just before it, the topmost first.
    template <class Visitor>
    void eachTopDown(Visitor&& visitor) const {
        requireDeclared<std::remove_reference_t<Visitor>>("Query::eachTopDown");
        const Run run{"Query::eachTopDown", *core_, keys_, filter_};
        run.visitTopDown(core_->topDown, visitor);
    }

    /// Calls `visitor(std::span<T>...)` for each run of matches whose values lie side by side. It may take a
    /// `std::span<const EntityId>` first. An optional component's span is as long as the others, or empty. Pooled and
    /// custom stores give spans of one.
    template <class Visitor>
    void eachChunk(Visitor&& visitor) const {
        static_assert(Run::kOwnValues, "other members' values don't lie side by side; use each");
        using Walk = detail::ChunkWalk<std::remove_reference_t<Visitor>, Run>;
        constexpr detail::ReadTerms read = Walk::termsRead();
        requireDeclared("Query::eachChunk", read);
        const Run run{"Query::eachChunk", *core_, keys_, filter_};
        Walk{run, visitor}.walk();
    }

    /// Like `each`, on the game's job system: `executor(count, task)` must run `task(i)` for each `i` below `count`,
    /// on any threads, and return when all are done. Visitors may edit their values, read, and defer; the commands,
    /// their ids and the exception that reaches the caller are those of `each`.
    template <class Executor, class Visitor>
    void eachParallel(Executor&& executor, const Visitor& visitor) const {
        static_assert(!Run::kReadOnly, "call eachParallel on a World that is not const");
        constexpr detail::FirstArgument firstArgument = Run::template firstArgumentOf<const Visitor>();
        static_assert(firstArgument == Run::template firstArgumentOf<Visitor>(),
                      "threads share the visitor of eachParallel: remove `mutable`, or make its operator() const");
        requireDeclared<const Visitor>("Query::eachParallel");
        const Run run{"Query::eachParallel", *core_, keys_, filter_};
        core_->storage.guard.requireOutsideVisit({"Query::eachParallel"});
        if constexpr (firstArgument == detail::FirstArgument::Object) {
            run.selection().eachIndex([&](std::uint32_t index) { core_->objects.obtain(index); });
            core_->objects.prepareForWorkers();
        }
        std::array<detail::WalkPart, detail::kMaxParts> parts;
        if (const std::size_t count = run.selection().split(parts); count != 0) {
            const auto work = [&](std::size_t part) { run.visitPart(parts[part], visitor); };

            detail::ParallelRun{core_->storage, core_->commands.current(), count, work}.run(
                detail::BorrowedExecutor{executor});
        }
    }

    /// How many members match.
    [[nodiscard]] std::size_t count() const { return Run{"Query::count", *core_, keys_, filter_}.selection().count(); }

    /// The match with the lowest id, or a null id.
    [[nodiscard]] EntityId first() const { return Run{"Query::first", *core_, keys_, filter_}.selection().first(); }

    /// True if the member is alive and matches.
    [[nodiscard]] bool contains(MemberRef member) const {
        detail::KeySource sources[Run::kRequired + detail::QueryFilter::kMaxKeys];
        const char* const operation = "Query::contains";
        const detail::Conditions conditions{operation, core_->storage,
                                            Run::requiredStores(operation, core_->storage, keys_), filter_, sources};
        const EntityId id = core_->objects.idOf(member);
        return core_->storage.ids().isAlive(id) && conditions.accept(id.index());
    }

    /// Starts `for (auto [id, a, b] : query)`, where `a` and `b` are references. The loop holds the guard.
    [[nodiscard]] detail::QueryIterator<Terms...> begin() const {
        requireDeclared("Query::begin", Run::kConstTerms);
        return {*core_, keys_, filter_};
    }

    /// Ends a range-for.
    [[nodiscard]] detail::QueryEnd end() const noexcept { return {}; }

private:
    template <class... Others>
    friend class Query;
    friend World;

    Query(detail::WorldCore* core, const KeyArray& keys, const detail::QueryFilter& filter) noexcept
        : core_{core}, keys_{keys}, filter_{filter} {}

    GAMEKIT_DETAIL_HOT void requireDeclared(const char* operation, detail::ReadTerms read) const {
        if (const detail::DeclaredSystems* const systems = core_->storage.guard.systems()) [[unlikely]] {
            detail::requireDeclaredTerms(*systems, operation, keys_.data(), keys_.size(), read);
        }
    }

    template <class Visitor>
    GAMEKIT_DETAIL_INLINE void requireDeclared(const char* operation) const {
        if constexpr (Run::template firstArgumentOf<Visitor>() == detail::FirstArgument::Object) {
            if (const detail::DeclaredSystems* const systems = core_->storage.guard.systems()) [[unlikely]] {
                systems->refuse({operation}, "take an EntityId in place of the Entity&");
            }
        } else {
            constexpr detail::ReadTerms read = Run::template termsReadBy<Visitor>();
            requireDeclared(operation, read);
        }
    }

    template <class... Added, class... Keys>
    [[nodiscard]] Query<Terms..., Added...> extended([[maybe_unused]] const ComponentKeyBase* relation,
                                                     const Keys&... keys) const noexcept {
        return [&]<std::size_t... Nth>(std::index_sequence<Nth...>) {
            return Query<Terms..., Added...>{core_, {keys_[Nth]..., detail::TermKeys{&keys, relation}...}, filter_};
        }(std::make_index_sequence<std::tuple_size_v<KeyArray>>{});
    }

    detail::WorldCore* core_;
    KeyArray keys_;
    detail::QueryFilter filter_;
};

/// Deduces the types in `Query query{world, POS}`.
template <class Owner, detail::NamedComponentKey... Keys>
Query(Owner&, Keys&&...)
    -> Query<std::conditional_t<std::is_const_v<Owner>, const detail::ValueOf<Keys>, detail::SeenOf<Keys>>...>;

/// A query of two components.
template <class A, class B>
using Query2 = Query<A, B>;

namespace detail {

/// The query of a World that is not const.
template <class... Values>
using QueryOf = std::conditional_t<(std::is_const_v<Values> && ...), Query<void, Values...>, Query<Values...>>;

} // namespace detail
} // namespace gamekit
