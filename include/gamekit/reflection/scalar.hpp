#pragma once

#include "../core/entity_id.hpp"

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace gamekit::detail {
class ScalarWriter;
}

namespace gamekit::reflection {

/// What a person typed, to be read as whichever type it is written to: `12`, `0.5`, `true`, `miner`, `12v3` or `null`.
struct Typed {
    std::string text; ///< For a string, it is taken as it is.
};

/// A parameter that takes anything that Reflector::write can write.
class Scalar {
public:
    /// For a bool.
    Scalar(std::same_as<bool> auto truth) noexcept : content_{truth} {}

    /// For any number that can hold it, or an enum.
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    Scalar(Integer number) noexcept
        : content_{static_cast<std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>>(number)} {}

    /// For a float or a double, or for an integer if it is whole.
    Scalar(std::floating_point auto number) noexcept : content_{static_cast<double>(number)} {}

    /// For a string, or for an enum that has this name.
    template <std::convertible_to<std::string_view> Text>
    Scalar(const Text& text) : content_{std::string{std::string_view{text}}} {}

    /// For a reference or a relation.
    Scalar(EntityId id) noexcept : content_{id} {}

    /// For any of these.
    Scalar(Typed typed) noexcept : content_{std::move(typed)} {}

private:
    friend detail::ScalarWriter;

    std::variant<bool, std::int64_t, std::uint64_t, double, std::string, EntityId, Typed> content_;
};

} // namespace gamekit::reflection
