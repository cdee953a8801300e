#pragma once

#include "definitions.hpp"
#include "detail/definition_map.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY Definitions& Definitions::operator=(Definitions&& other) noexcept {
    Definitions{std::move(other)}.data_.swap(data_);
    return *this;
}

GAMEKIT_DETAIL_BODY Definitions::~Definitions() {
    if (data_) {
        ++*data_->revision; // lets Worlds drop what they have cached
    }
}

GAMEKIT_DETAIL_BODY Definition Definitions::define(std::string_view name) {
    if (name.empty()) {
        detail::fail<InvalidOperation>({"Definitions::define"}, "the name is empty; give one");
    }
    if (contains(name)) {
        detail::fail<DuplicateRegistration>({"Definitions::define"},
                                            {"\"", name, "\" is already defined; use edit to change it"});
    }
    auto definition = detail::makeShared<detail::DefinitionData>();
    definition->name = name;
    data_ = library();
    return {data_, data_->definitions->emplace(name, std::move(definition)).first->second};
}

GAMEKIT_DETAIL_BODY Definition Definitions::edit(std::string_view name) {
    static_cast<void>(library()->require("Definitions::edit", name));
    return {data_, data_->definitions->find(name)->second};
}

GAMEKIT_DETAIL_BODY bool Definitions::contains(std::string_view name) const {
    return data_ && data_->find(name) != nullptr;
}

GAMEKIT_DETAIL_BODY std::shared_ptr<detail::DefinitionLibrary> Definitions::library() const {
    return data_ ? data_ : detail::makeShared<detail::DefinitionLibrary>();
}

} // namespace gamekit
