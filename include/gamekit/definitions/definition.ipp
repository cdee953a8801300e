#pragma once

#include "definition.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY Definition Definition::extends(std::string_view base) {
    edit("Definition::extends").base = base;
    data_->baseFromCode = true;
    return *this;
}

GAMEKIT_DETAIL_BODY Definition Definition::removeChild(std::string_view name) {
    constexpr const char* operation = "Definition::removeChild";
    return changeChild(operation, {childName(operation, name), {}, {}, true});
}

GAMEKIT_DETAIL_BODY Definition Definition::dress(Dresser dresser) {
    if (!dresser) {
        detail::fail<InvalidOperation>({"Definition::dress"}, "the function is empty; pass one that takes Entity&");
    }
    edit("Definition::dress").dressers.push_back(std::move(dresser));
    return *this;
}

GAMEKIT_DETAIL_BODY Definition Definition::setDefined(const detail::DefinedValue& defined) {
    detail::overlay(edit("Definition::set").fromCode.values, defined);
    return *this;
}

GAMEKIT_DETAIL_BODY Definition Definition::addPart(const char* operation, const detail::DefinedPart& part) {
    detail::overlay(edit(operation).fromCode.parts, part);
    return *this;
}

GAMEKIT_DETAIL_BODY detail::DefinitionData& Definition::edit(const char* operation) {
    if (data_->dropped) {
        detail::fail<MissingRegistration>({operation}, {"a reload has dropped the definition \"", data_->name,
                                                        "\"; put it back in its file, and call edit again"});
    }
    detail::requireOutsideStep(operation, data_->name, data_->step);
    ++*library_->revision;
    data_->edited = true;
    return *data_;
}

GAMEKIT_DETAIL_BODY std::string Definition::childName(const char* operation, std::string_view name) {
    if (!detail::isChildName(name)) {
        detail::fail<InvalidOperation>({operation}, detail::kChildNameRule);
    }
    return std::string{name};
}

GAMEKIT_DETAIL_BODY Definition Definition::addChild(const char* operation, detail::DefinedChild child) {
    if (child.definition.empty()) {
        detail::fail<InvalidOperation>({operation}, "the name of the child's definition is empty; give one");
    }
    return changeChild(operation, std::move(child));
}

GAMEKIT_DETAIL_BODY Definition Definition::changeChild(const char* operation, detail::DefinedChild change) {
    detail::overlay(edit(operation).fromCode.children, std::move(change));
    return *this;
}

GAMEKIT_DETAIL_BODY Definition Definition::link(const char* operation, std::string_view holder,
                                                detail::DefinedValue value, std::string_view target,
                                                detail::SharedCallback<void*, const EntityId*> write) {
    detail::Binding binding{{}, std::move(write)};
    binding.targets.push_back({std::string{target}, holder != detail::kRootPath});
    value.bindings = detail::onlyBinding(std::move(binding));
    return setOn(operation, holder, std::move(value));
}

GAMEKIT_DETAIL_BODY Definition Definition::setOn(const char* operation, std::string_view holder,
                                                 detail::DefinedValue value) {
    if (holder == detail::kRootPath) {
        detail::overlay(edit(operation).fromCode.values, value);
        return *this;
    }
    detail::DefinedChild change{childName(operation, holder), {}, {}};
    change.overrides.values.append(std::move(value));
    return changeChild(operation, std::move(change));
}

} // namespace gamekit
