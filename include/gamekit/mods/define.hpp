#pragma once

#include "../core/keys.hpp"
#include "../state/schema.hpp"
#include "component.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace gamekit::mods {

/// The outcome of `tryDefine`.
struct [[nodiscard]] DefineResult {
    const Component* component = nullptr; ///< Null if it was refused.
    std::string message;                  ///< Why it was refused.

    /// True if it is defined.
    explicit operator bool() const noexcept { return component != nullptr; }
};

// g++ would take the key for a part of a temporary argument.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 13
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-reference"
#endif

/// Adds a component to the Schema, whose `registerStores` then gives it a store. The same name and fields always give
/// the same key, and defining that again changes nothing. Throws InvalidOperation for a bad name or default, too many
/// fields or components, or a name that another key of the Schema has.
const Component& define(Schema& schema, std::string_view name, const std::vector<FieldSpec>& specs);

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 13
#pragma GCC diagnostic pop
#endif

/// Like `define`, but returns the refusal.
DefineResult tryDefine(Schema& schema, std::string_view name, const std::vector<FieldSpec>& specs);

/// The component, relation or edge key that the Schema adds with this label. Null if there is none, or several.
[[nodiscard]] const ComponentKeyBase* findKey(const Schema& schema, std::string_view label) noexcept;

/// Like `findKey`, but null also for a key that was not defined at run time.
[[nodiscard]] const Component* findComponent(const Schema& schema, std::string_view label) noexcept;

} // namespace gamekit::mods

#ifndef GAMEKIT_COMPILED
#include "define.ipp"
#endif
