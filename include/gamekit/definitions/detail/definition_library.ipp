#pragma once

#include "definition_library.hpp"
#include "definition_map.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY DefinitionLibrary::DefinitionLibrary()
    : definitions{makeOwned<DefinitionMap>()}, revision{makeShared<Revision>(0U)} {}

GAMEKIT_DETAIL_BODY DefinitionLibrary::~DefinitionLibrary() = default;

GAMEKIT_DETAIL_BODY bool DefinitionLibrary::isCycle(const Vector<const DefinitionData*>& chain) const noexcept {
    return chain.size() > definitions->size() + (beneath != nullptr ? beneath->definitions->size() : 0);
}

GAMEKIT_DETAIL_BODY std::size_t DefinitionData::childCount() const noexcept {
    std::size_t count = fromFile.children.size() + fromCode.children.size();
    for (const Patch& patch : patches) {
        count += patch.children.size();
    }
    return count;
}

GAMEKIT_DETAIL_BODY const DefinedChild& DefinitionData::child(std::size_t number) const noexcept {
    const Contents* layer = &fromFile;
    for (std::size_t next = 0; number >= layer->children.size(); ++next) {
        number -= layer->children.size();
        layer = next < patches.size() ? &patches[next] : &fromCode;
    }
    return layer->children[number];
}

GAMEKIT_DETAIL_BODY DefinitionData* DefinitionLibrary::findOwn(std::string_view name) const {
    const auto found = definitions->find(name);
    return found != definitions->end() ? found->second.get() : nullptr;
}

GAMEKIT_DETAIL_BODY DefinitionData* DefinitionLibrary::find(std::string_view name) const {
    DefinitionData* const own = findOwn(name);
    if (own != nullptr || beneath == nullptr) {
        return own;
    }
    DefinitionData* const known = beneath->findOwn(name);
    return known != nullptr && !replaces(*known) ? known : nullptr;
}

GAMEKIT_DETAIL_BODY DefinitionData& DefinitionLibrary::require(const char* operation, std::string_view name,
                                                               std::string_view user) const {
    DefinitionData* definition = find(name);
    if (definition == nullptr) {
        fail<MissingRegistration>({operation}, {whyUnknown(name, user)});
    }
    return *definition;
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY std::string DefinitionLibrary::whyUnknown(std::string_view name,
                                                                                  std::string_view user) {
    return join({"there is no definition \"", name, user.empty() ? "" : "\", used by \"", user,
                 "\"; define it, or check the spelling"});
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY std::string DefinitionLibrary::whyNoChild(std::string_view definition,
                                                                                  std::string_view path) {
    return join({"the definition \"", definition, "\" has no child named \"", path,
                 "\"; give a child that name, or check the spelling"});
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY std::string
DefinitionLibrary::whyCyclic(const char* links, const Vector<const DefinitionData*>& path) {
    std::size_t start = path.size() - 2;
    while (path[start] != path.back()) {
        --start;
    }
    std::string names;
    for (std::size_t step = start; step < path.size(); ++step) {
        names += join({step == start ? "\"" : " -> \"", path[step]->name, "\""});
    }
    return join({"these definitions' ", links, " form a cycle: ", names, "; break one link"});
}

} // namespace gamekit::detail
