#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/owned.hpp"
#include "../core/keys.hpp"
#include "../ecs/with.hpp"
#include "../fwd.hpp"
#include "detail/definitions/definition_library.hpp"

#include <memory>
#include <string_view>
#include <utility>

namespace gamekit {

/// Edits one named template of a Definitions. Changes apply to later instances only.
class Definition {
public:
    /// Anything callable as `(Entity&)`.
    using Dresser = detail::Dresser;

    /// Gives instances a copy of an indexed value, in place of any that this definition or a base has for the key.
    template <detail::NamedComponentKey Key>
    Definition set(Key&& key, detail::ValueOf<Key> value) {
        const detail::DefinedValue defined = detail::defineValue(key, value);
        detail::overlay(edit("Definition::set").fromCode.values, defined);
        return *this;
    }

    /// Starts from another definition's values, children and local parts. It may be defined later.
    Definition extends(std::string_view base) {
        edit("Definition::extends").base = base;
        data_->baseFromCode = true;
        return *this;
    }

    /// Gives instances a nested member made from another definition, with these values in place of its own.
    template <class... T>
    Definition child(std::string_view name, KeyedValue<T>... overrides) {
        detail::DefinedChild added{{}, std::string{name}, {}};
        (detail::overlay(added.overrides, detail::defineValue(*overrides.key, overrides.value)), ...);
        edit("Definition::child").fromCode.children.append(std::move(added));
        return *this;
    }

    /// Adds local parts to each new object, also after a restore or a load. `dresser` runs under the World's guard,
    /// after any base's, once the values and the parent are in place. It must not change simulation state.
    Definition dress(Dresser dresser) {
        if (!dresser) {
            detail::fail<InvalidOperation>({"Definition::dress"}, "the function is empty; pass one that takes Entity&");
        }
        edit("Definition::dress").origin.dressers.push_back(std::move(dresser));
        return *this;
    }

private:
    friend Definitions;

    Definition(std::shared_ptr<detail::DefinitionLibrary> library,
               std::shared_ptr<detail::DefinitionData> data) noexcept
        : library_{std::move(library)}, data_{std::move(data)} {}

    detail::DefinitionData& edit(const char* operation) {
        if (data_->dropped) {
            detail::fail<MissingRegistration>({operation},
                                              {"a reload has dropped the definition \"", data_->origin.name,
                                               "\"; put it back in its file, and call edit again"});
        }
        ++*library_->revision;
        data_->edited = true;
        return *data_;
    }

    std::shared_ptr<detail::DefinitionLibrary> library_;
    std::shared_ptr<detail::DefinitionData> data_;
};

} // namespace gamekit
