#include "support/catch.hpp"

#include <gamekit/entity/entity.hpp>

#include <string>
#include <type_traits>
#include <utility>

namespace keys_test {

using namespace gamekit;

inline constexpr ComponentKey<int> HEALTH{"health"};
inline constexpr ComponentKey<int> TWIN{"health"};

template <class Key>
concept NamesAComponent = requires(Entity& entity) { entity.getComponent(std::declval<Key>()); };
template <class Key>
concept NamesAContext = requires(Entity& entity) { entity.setContext(std::declval<Key>(), 1); };
template <class Key>
concept NamesAnEvent = requires(EventScope& scope) { scope.publish(std::declval<Key>(), 1); };

TEST_CASE("a key is its address, not its label") {
    STATIC_REQUIRE(HEALTH.label() == "health");
    const KeyBase& alias = HEALTH;
    CHECK(alias == HEALTH);
    CHECK(alias != TWIN);
    STATIC_REQUIRE_FALSE(std::is_copy_constructible_v<ComponentKey<int>>);
    STATIC_REQUIRE_FALSE(std::is_move_constructible_v<ContextKey<int>>);
    STATIC_REQUIRE_FALSE(std::is_constructible_v<EventKey<int>, std::string>);
}

TEST_CASE("a temporary key, or one of another kind, doesn't compile") {
    STATIC_REQUIRE(NamesAComponent<const ComponentKey<int>&>);
    STATIC_REQUIRE(NamesAContext<const ContextKey<int>&>);
    STATIC_REQUIRE(NamesAnEvent<const EventKey<int>&>);
    STATIC_REQUIRE_FALSE(NamesAComponent<ComponentKey<int>>);
    STATIC_REQUIRE_FALSE(NamesAContext<ContextKey<int>>);
    STATIC_REQUIRE_FALSE(NamesAnEvent<EventKey<int>>);
    STATIC_REQUIRE_FALSE(NamesAComponent<const ContextKey<int>&>);
    STATIC_REQUIRE_FALSE(NamesAContext<const EventKey<int>&>);
}

} // namespace keys_test
