#pragma once

#include "../core/detail/large_values.hpp"
#include "../core/detail/owned.hpp"
#include "../core/keys.hpp"
#include "../ecs/detail/edges/edge_type.hpp"
#include "../ecs/with.hpp"
#include "../fwd.hpp"
#include "../state/detail/objects/part_types.hpp"
#include "detail/definition_library.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace gamekit {

/// Edits one named template of a Definitions. Changes apply to later instances only.
class Definition {
public:
    /// Anything callable as `(Entity&)`.
    using Dresser = detail::Dresser;

    /// Gives instances a copy of an indexed value, in place of any that this definition or a base has for the key.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    Definition set(Key&& key, detail::ValueOf<Key> value) {
        return setDefined(detail::defineValue(key, value));
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    Definition set(Key&& key, Given&& value) {
        return setDefined(detail::defineValue(key, *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)}));
    }

    /// Makes instances of a subclass of Entity, in place of any that a base has. Its default constructor builds them.
    template <detail::ObjectClass Class>
    Definition setClass() {
        static_assert(std::is_default_constructible_v<Class>, "a definition's class needs a default constructor");
        return addPart("Definition::setClass", {{&detail::kObjectType<Class>, detail::PartRole::Class},
                                                &detail::kPartMaker<Class, detail::PartRole::Class>,
                                                {}});
    }

    /// Gives instances a copy of a local component, in place of any that this definition or a base has for the key.
    template <detail::NamedComponentKey Key>
    Definition setLocal(Key&& key, const detail::ValueOf<Key>& value) {
        return addPart("Definition::setLocal",
                       definePart<detail::PartRole::Local>(static_cast<const KeyBase*>(&key), &key, value, 0));
    }

    /// Gives instances a copy of an effect, after those of any base. It lasts for `ticks` ticks, or until it is
    /// removed.
    template <std::move_constructible Effect>
    Definition addEffect(const Effect& effect, std::optional<std::uint32_t> ticks = std::nullopt) {
        if (ticks == 0U) {
            detail::fail<InvalidOperation>({"Definition::addEffect"},
                                           "a duration must be at least one tick; leave it out for a lasting effect");
        }
        return addPart("Definition::addEffect", definePart<detail::PartRole::Effect>(
                                                    &detail::kObjectType<Effect>, nullptr, effect, ticks.value_or(0)));
    }

    /// Starts from another definition's values, children and local parts. It may be defined later.
    Definition extends(std::string_view base);

    /// Gives instances a nested member made from another definition, with these values in place of its own.
    template <class... T>
    Definition child(std::string_view name, KeyedValue<T>... overrides) {
        return addChild("Definition::child", {{}, std::string{name}, valuesOf(overrides...)});
    }

    /// Like `child`, with a name by which variants and references can find it. It takes the place of any child that
    /// has the name already. A name is not empty or ".", and has no "/".
    template <class... T>
    Definition namedChild(std::string_view name, std::string_view definition, KeyedValue<T>... overrides) {
        constexpr const char* operation = "Definition::namedChild";
        return addChild(operation, {childName(operation, name), std::string{definition}, valuesOf(overrides...)});
    }

    /// Gives a named child, its own or a base's, these values in place of those that it has.
    template <class... T>
    Definition overrideChild(std::string_view name, KeyedValue<T>... overrides) {
        constexpr const char* operation = "Definition::overrideChild";
        return changeChild(operation, {childName(operation, name), {}, valuesOf(overrides...)});
    }

    /// Leaves out a named child. References to it become null.
    Definition removeChild(std::string_view name);

    /// In each instance, makes an id in a value of `holder` refer to `target`. Both are "." for this definition's own
    /// member or the name of a child, and `target` may go deeper, as in "gate/door". `field` is a pointer to a member,
    /// or a function from the value to an `EntityId&`; leave it out if the value is the id. The holder gets a default
    /// value if it has none, and a later `set` or override of the key drops the reference.
    template <detail::NamedComponentKey Key, detail::IdFieldOf<detail::ValueOf<Key>> Field = detail::WholeValue>
    Definition refer(std::string_view holder, Key&& key, std::string_view target, Field field = {}) {
        using Value = detail::ValueOf<Key>;
        static_assert(std::is_default_constructible_v<Value>, "a value that holds a reference needs a default");
        detail::DefinedValue defined{&key, &detail::kCopyableType<Value>, detail::makeShared<Value>(), {}, true};
        return link("Definition::refer", holder, std::move(defined), target, [field](void* value, const EntityId* ids) {
            if constexpr (std::is_member_object_pointer_v<Field>) {
                static_cast<Value*>(value)->*field = *ids;
            } else {
                field(*static_cast<Value*>(value)) = *ids;
            }
        });
    }

    /// In each instance, relates `source` to `target`, which are written as for `refer`.
    template <detail::NamedRelationKey Key>
    Definition relate(std::string_view source, Key&& key, std::string_view target) {
        return link("Definition::relate", source, detail::defineNoTarget(key), target,
                    [](void* value, const EntityId* ids) { *static_cast<EntityId*>(value) = *ids; });
    }

    /// Leaves out a relation that `source` would have from a base or from its own definition.
    template <detail::NamedRelationKey Key>
    Definition unrelate(std::string_view source, Key&& key) {
        return setOn("Definition::unrelate", source, detail::defineNoTarget(key));
    }

    /// In each instance, sets an edge between two members, which are written as for `refer`.
    template <detail::NamedEdgeKey Key>
    Definition setEdge(std::string_view from, Key&& key, std::string_view to, detail::ValueOf<Key> value = {}) {
        using List = detail::EdgeList<detail::ValueOf<Key>>;
        static_assert(std::is_copy_constructible_v<detail::ValueOf<Key>>, "a definition's values must be copyable");
        detail::DefinedValue defined{&key, &detail::kCopyableType<List>, detail::makeShared<List>(), {}, true};
        return link("Definition::setEdge", from, std::move(defined), to,
                    [given = std::move(value)](void* list, const EntityId* ids) {
                        static_cast<List*>(list)->push_back({*ids, given});
                    });
    }

    /// Calls `dresser` with each new object, also after a restore or a load. It runs under the World's guard, after any
    /// base's, once the values and the parent are in place. What it does to the state of a member that returns or loads
    /// doesn't last.
    Definition dress(Dresser dresser);

private:
    friend Definitions;

    Definition setDefined(const detail::DefinedValue& defined);

    template <detail::PartRole Role, class T>
    static detail::DefinedPart definePart(const void* address, const KeyBase* key, const T& value,
                                          std::uint32_t ticks) {
        static_assert(std::is_copy_constructible_v<T>, "a definition's values must be copyable; add this one in dress");
        return {{address, Role},
                &detail::kPartMaker<T, Role>,
                {key, &detail::kCopyableType<T>, detail::makeShared<T>(value), {}},
                ticks};
    }

    Definition addPart(const char* operation, const detail::DefinedPart& part);

    Definition(std::shared_ptr<detail::DefinitionLibrary> library,
               std::shared_ptr<detail::DefinitionData> data) noexcept
        : library_{std::move(library)}, data_{std::move(data)} {}

    detail::DefinitionData& edit(const char* operation);

    template <class... T>
    static detail::Holdings valuesOf(KeyedValue<T>&... overrides) {
        detail::Holdings all;
        (detail::overlay(all.values, detail::defineValue(*overrides.key, overrides.value)), ...);
        return all;
    }

    static std::string childName(const char* operation, std::string_view name);

    Definition addChild(const char* operation, detail::DefinedChild child);

    Definition changeChild(const char* operation, detail::DefinedChild change);

    Definition link(const char* operation, std::string_view holder, detail::DefinedValue value, std::string_view target,
                    detail::SharedCallback<void*, const EntityId*> write);

    Definition setOn(const char* operation, std::string_view holder, detail::DefinedValue value);

    std::shared_ptr<detail::DefinitionLibrary> library_;
    std::shared_ptr<detail::DefinitionData> data_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "definition.ipp"
#endif
