#pragma once

#include "../ecs/query.hpp"
#include "../ecs/visit.hpp"
#include "../ecs/world.hpp"
#include "detail/feed.hpp"
#include "detail/layers.hpp"
#include "detail/points.hpp"
#include "found.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::spatial {

namespace detail {

struct FirstValue {
    template <class First, class... Rest>
    GAMEKIT_DETAIL_INLINE const First& operator()(const First& first, const Rest&... /*rest*/) const noexcept {
        return first; // NOLINT(bugprone-return-const-ref-from-parameter): a query's values are no temporaries
    }
};

} // namespace detail

/// Finds members by their positions, as they were at the last `update`. `Point` is a struct whose `x`, `y` and perhaps
/// `z` are numbers of one type, or a `std::array` of two or three.
///
/// Answers depend only on those positions and the ids, so a step that updates first may use them. A Grid is not
/// simulation state, and borrows nothing. Any number of threads may search it while none updates it.
template <class Point>
class Grid {
    static_assert(detail::HasCoordinates<Point>,
                  "a Grid's point needs x, y and perhaps z, all numbers of one type. For any other position, use "
                  "Grid<std::array<float, 2>> or the like, and give `update` a function that returns that");

    using Coordinates = decltype(detail::coordinatesOf(std::declval<const Point&>()));
    static constexpr std::size_t kAxes = std::tuple_size_v<Coordinates>;
    using Layers = detail::Layers<typename Coordinates::value_type, kAxes>;
    using Entry = typename Layers::Entry;
    static constexpr double kAnyDistance = std::numeric_limits<double>::infinity();

public:
    /// A Grid that must be updated before it is searched.
    Grid() = default;

    /// Leaves `other` as a new Grid.
    Grid(Grid&& other) noexcept { *this = std::move(other); }

    /// Leaves `other` as a new Grid.
    Grid& operator=(Grid&& other) noexcept {
        layers_ = std::exchange(other.layers_, {});
        feed_ = std::move(other.feed_);
        isCurrent_ = std::exchange(other.isCurrent_, false);
        ++updates_;
        ++other.updates_;
        return *this;
    }

    /// Holds the query's matches from now on. `locate(values...)` gives each one's Point, or a `std::optional<Point>`
    /// that is empty to leave it out. By default that is its first value.
    ///
    /// Throws InvalidOperation for a coordinate that is NaN, infinite or too large. After any failure, searches throw
    /// until an update succeeds.
    template <class... Terms, class Locate = detail::FirstValue>
    void update(const Query<Terms...>& query, const Locate& locate = {}) {
        beginUpdate();
        feed_ = nullptr;
        layers_.rebuild([&](detail::Vector<Entry>& items) {
            gather(query, locate, items, static_cast<decltype(*query.begin())*>(nullptr));
        });
        isCurrent_ = true;
    }

    /// The same for all that have this component. If it is const, and `locate` captures nothing, the time follows what
    /// has changed since the last call.
    template <gamekit::detail::NamedComponentKey Key, class Locate = detail::FirstValue>
    void update(const World& world, Key&& key, const Locate& locate = {}) {
        if constexpr (detail::kIsCheapToTrack<std::remove_cvref_t<Key>> && std::is_empty_v<Locate>) {
            follow(world, key, locate);
        } else {
            update(world.query(key), locate);
        }
    }

    /// Those no farther than `radius` from `centre`, in id order.
    [[nodiscard]] Found within(const Point& centre, double radius) const {
        return layers_.inside(ballAround("spatial::Grid::within", centre, radius));
    }

    /// Those from `low` to `high` on each axis, both included, in id order. The corners may be infinite.
    [[nodiscard]] Found inBox(const Point& low, const Point& high) const {
        const char* const operation = "spatial::Grid::inBox";
        requireCurrent(operation);
        const detail::Box<kAxes> box{detail::placeOf(detail::coordinatesOf(low)),
                                     detail::placeOf(detail::coordinatesOf(high))};
        for (std::size_t axis = 0; axis < kAxes; ++axis) {
            if (!(box.low[axis] <= box.high[axis])) {
                detail::fail<InvalidOperation>({operation}, "`low` is above `high` on an axis, or a coordinate is NaN; "
                                                            "give the lowest corner first");
            }
        }
        return layers_.inside(box);
    }

    /// The `count` nearest to `centre` that are within `radius`, by distance and then by id.
    [[nodiscard]] Found nearest(const Point& centre, std::size_t count, double radius = kAnyDistance) const {
        return nearest(centre, count, [](EntityId) { return true; }, radius);
    }

    /// The same, among those that `filter(id)` accepts. It must only answer: whom it is asked about, and in which
    /// order, may differ from run to run.
    template <std::predicate<EntityId> Filter>
    [[nodiscard]] Found nearest(const Point& centre, std::size_t count, Filter filter,
                                double radius = kAnyDistance) const {
        const char* const operation = "spatial::Grid::nearest";
        const auto ask = [&, updates = updates_](EntityId id) {
            const bool accepted = filter(id);
            requireNoUpdateSince(operation, updates);
            return accepted;
        };
        return layers_.nearest(ballAround(operation, centre, radius), count, ask);
    }

    /// Calls `visitor(a, b)` for each two that are within `radius` of each other. `a` is the lower id, and the order is
    /// by `a` and then by `b`. The visitor may return Visit::Stop.
    template <std::invocable<EntityId, EntityId> Visitor>
    void eachPair(double radius, Visitor&& visitor) const {
        const char* const operation = "spatial::Grid::eachPair";
        requireCurrent(operation);
        requireRadius(operation, radius);
        const std::uint64_t updates = updates_;
        detail::Vector<Entry> memory;
        for (const auto& item : layers_.all(memory)) {
            const EntityId first = item.id;
            for (const EntityId second : layers_.inside(detail::Ball<kAxes>{detail::placeOf(item.at), radius}, first)) {
                if (!gamekit::detail::callVisitor(visitor, EntityId{first}, EntityId{second})) {
                    return;
                }
                requireNoUpdateSince(operation, updates);
            }
        }
    }

private:
    void beginUpdate() noexcept {
        isCurrent_ = false;
        ++updates_;
    }

    /// Its visitor names its parameters as const, so that a system needs to declare only reads.
    template <class AnyQuery, class Locate, class... Arguments>
    static void gather(const AnyQuery& query, const Locate& locate, detail::Vector<Entry>& items,
                       std::tuple<EntityId, Arguments...>* /*row*/) {
        items.resize(query.count());
        Entry* next = items.begin();
        query.each(
            [&next, end = items.end(), &locate](EntityId id, gamekit::detail::ConstArgument<Arguments>... values) {
                withCoordinates(id, locate(values...), [&](const Coordinates& at) {
                    if (next != end) { // a custom store answers to no guard
                        next->id = id;
                        next++->at = at;
                    }
                });
            });
        items.truncate(static_cast<std::size_t>(next - items.begin()));
    }

    template <class Located, class Use>
    GAMEKIT_DETAIL_INLINE static void withCoordinates(EntityId id, const Located& located, Use use) {
        if constexpr (std::same_as<Located, std::optional<Point>>) {
            if (located) {
                withCoordinates(id, *located, use);
            }
        } else {
            static_assert(
                std::is_convertible_v<const Located&, Point>,
                "put the position first in the query, or give `update` a function that returns the Grid's point");
            const Coordinates at = detail::coordinatesOf(static_cast<const Point&>(located));
            detail::requireInRange("spatial::Grid::update", at, id);
            use(at);
        }
    }

    template <class Key, class Locate>
    void follow(const World& world, const Key& key, const Locate& locate) {
        using Feed = detail::TrackerFeed<Key, Locate>;
        const bool goesOn = isCurrent_ && feed_ && feed_->follows(world, key, &Feed::kind);
        beginUpdate();
        if (!goesOn) {
            feed_ = gamekit::detail::makeOwned<Feed>(world, key);
            layers_.clear();
        }
        Feed& feed = static_cast<Feed&>(*feed_);
        feed.tracker.poll([&](EntityId id, const auto* before, const auto* after) {
            if (before != nullptr) {
                --feed.values;
                layers_.remove(id);
            }
            if (after != nullptr) {
                ++feed.values;
                withCoordinates(id, locate(*after), [&](const Coordinates& at) { layers_.add({id, at}); });
            }
        });
        // A tracker sees nothing in a new World at the address of its own.
        if (feed.values == 0 && world.query(key).first() && goesOn) {
            return follow(world, key, locate);
        }
        layers_.settle();
        isCurrent_ = true;
    }

    detail::Ball<kAxes> ballAround(const char* operation, const Point& centre, double radius) const {
        requireCurrent(operation);
        requireRadius(operation, radius);
        const Coordinates at = detail::coordinatesOf(centre);
        detail::requireInRange(operation, at);
        return {detail::placeOf(at), radius};
    }

    static void requireRadius(const char* operation, double radius) {
        if (!(radius >= 0)) {
            detail::fail<InvalidOperation>({operation}, "the radius is negative or NaN; give 0 or more");
        }
    }

    void requireCurrent(const char* operation) const {
        if (!isCurrent_) {
            detail::fail<InvalidOperation>({operation},
                                           "the Grid has had no update, or its last failed; call update first");
        }
    }

    void requireNoUpdateSince(const char* operation, std::uint64_t updates) const {
        if (updates != updates_) {
            detail::fail<InvalidOperation>({operation},
                                           "the Grid was updated during this search; update it afterwards");
        }
    }

    Layers layers_;
    gamekit::detail::Owned<detail::Feed> feed_;
    std::uint64_t updates_ = 0;
    bool isCurrent_ = false;
};

} // namespace gamekit::spatial
