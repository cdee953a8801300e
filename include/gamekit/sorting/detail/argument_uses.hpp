#pragma once

#include "../../ecs/query.hpp"

#include <cstddef>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

template <class Visitor, class Positions, class... Arguments>
struct ArgumentUses;

/// Which of a query's arguments a visitor only reads.
template <class Visitor, std::size_t... Nth, class... Arguments>
struct ArgumentUses<Visitor, std::index_sequence<Nth...>, Arguments...> {
    template <std::size_t Position>
    static constexpr bool isRead() noexcept {
        if constexpr (NamesItsParameters<std::remove_cv_t<Visitor>>) {
            return TakesWithOrWithoutId<Visitor, EntityId,
                                        std::conditional_t<Nth == Position, ConstArgument<Arguments>, Arguments>...>;
        } else {
            return false;
        }
    }

    template <std::size_t Position, class Argument>
    using Of = std::conditional_t<isRead<Position>(), ConstArgument<Argument>, Argument>;
};

} // namespace gamekit::detail
