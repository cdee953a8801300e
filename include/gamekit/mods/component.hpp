#pragma once

#include "../core/entity_id.hpp"
#include "../core/keys.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace gamekit::detail {
class MadeType;
} // namespace gamekit::detail

namespace gamekit::mods {

/// A value of any type that a field may have.
using Data = std::variant<bool, std::int32_t, std::int64_t, float, double, std::string, EntityId, std::vector<bool>,
                          std::vector<std::int32_t>, std::vector<std::int64_t>, std::vector<float>, std::vector<double>,
                          std::vector<std::string>, std::vector<EntityId>>;

/// One field of a component that is defined at run time.
struct FieldSpec {
    /// A field with this name and default.
    FieldSpec(std::string fieldName, Data data) noexcept : name{std::move(fieldName)}, initial{std::move(data)} {}

    /// Copies it. The variant's own copy constructor would crash in libstdc++ 12 if it ran out of memory.
    FieldSpec(const FieldSpec& other)
        : name{other.name},
          initial{std::visit([]<class T>(const T& held) { return Data{std::in_place_type<T>, held}; }, other.initial)} {
    }

    /// Takes it over.
    FieldSpec(FieldSpec&&) noexcept = default;

    /// Copies it.
    FieldSpec& operator=(const FieldSpec&) = default;

    /// Takes it over.
    FieldSpec& operator=(FieldSpec&&) noexcept = default;

    std::string name; ///< Letters, digits and underscores.
    Data initial;     ///< Its default, which also gives its type. An id must be null.
};

/// The key of a component that is defined at run time. It owns its label, and lasts until the program ends.
class Component final : public ComponentKeyBase {
    friend detail::MadeType;

    Component(std::string_view name, const detail::MadeType& type) noexcept : ComponentKeyBase{name}, type_{&type} {}

    const detail::MadeType* type_;
};

} // namespace gamekit::mods
