#pragma once

#include "define.hpp"

#include "detail/defining.hpp"

#include <utility>

namespace gamekit::mods {

GAMEKIT_DETAIL_BODY DefineResult tryDefine(Schema& schema, std::string_view name, const std::vector<FieldSpec>& specs) {
    const std::string why = detail::whyUndefinable(detail::StateAccess::data(schema), name, specs);
    const detail::MadeType* const made = why.empty() ? detail::MadeTypes::obtain(name, specs) : nullptr;
    if (made == nullptr) {
        return {nullptr,
                detail::join({"mods::define(", detail::inQuotes(name), "): ",
                              why.empty() ? std::string_view{detail::kTooManyMadeTypes} : std::string_view{why}})};
    }
    detail::addMadeType(schema, *made);
    return {&made->key(), {}};
}

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 13 // as for its declaration
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-reference"
#endif
GAMEKIT_DETAIL_BODY const Component& define(Schema& schema, std::string_view name,
                                            const std::vector<FieldSpec>& specs) {
    const DefineResult result = tryDefine(schema, name, specs);
    if (!result) {
        detail::raise<InvalidOperation>(result.message);
    }
    return *result.component;
}
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 13
#pragma GCC diagnostic pop
#endif

GAMEKIT_DETAIL_BODY const ComponentKeyBase* findKey(const Schema& schema, std::string_view label) noexcept {
    const detail::SchemaData& data = detail::StateAccess::data(schema);
    const KeyBase* found = nullptr;
    for (const detail::Vector<detail::SchemaEntry>* list : {&data.entries, &data.edges}) {
        for (const detail::SchemaEntry& entry : *list) {
            if (!entry.isContext() && entry.key->label() == label && std::exchange(found, entry.key) != nullptr) {
                return nullptr;
            }
        }
    }
    return static_cast<const ComponentKeyBase*>(found);
}

GAMEKIT_DETAIL_BODY const Component* findComponent(const Schema& schema, std::string_view label) noexcept {
    const ComponentKeyBase* const key = findKey(schema, label);
    const detail::MadeType* const made =
        detail::MadeTypes::findIf([&](const detail::MadeType& type) { return &type.key() == key; });
    return made != nullptr ? &made->key() : nullptr;
}

} // namespace gamekit::mods
