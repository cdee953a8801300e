#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/detail/step.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/objects/origin.hpp"
#include "contents.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// One definition. Patches lie over what its file says. What the code says lies over both, and outlasts a reload.
struct DefinitionData {
    /// Its own children and changes to children: the file's, the patches', and then the code's.
    [[nodiscard]] std::size_t childCount() const noexcept;
    [[nodiscard]] const DefinedChild& child(std::size_t number) const noexcept;

    std::string name;
    std::string base; // empty for none
    Contents fromFile;
    Vector<Patch> patches;
    Contents fromCode;
    Vector<Dresser> dressers;
    std::shared_ptr<const void> owner;      // the DefinitionFiles that may reload it
    std::uint64_t step = InStep::current(); // in which it was made
    std::size_t lastingPatches = 0;         // if it is borrowed: those that its owner found there
    bool borrowed = false;                  // its owner only patches it
    bool baseFromCode = false;
    bool edited = false;  // by code
    bool dropped = false; // by a reload
};

/// Counts a library's changes. Worlds on other threads look at it to see what they may drop.
using Revision = std::atomic<std::uint64_t>;

struct DefinitionMap;

/// The contents of a Definitions, or a draft of changes to them.
struct DefinitionLibrary {
    DefinitionLibrary();
    ~DefinitionLibrary();

    [[nodiscard]] DefinitionData* findOwn(std::string_view name) const;

    [[nodiscard]] DefinitionData* find(std::string_view name) const;

    [[nodiscard]] bool replaces(const DefinitionData& known) const noexcept { return owner && known.owner == owner; }

    /// `user` is the definition that names it, if any.
    [[nodiscard]] DefinitionData& require(const char* operation, std::string_view name,
                                          std::string_view user = {}) const;

    /// True if a chain of bases this long must have come back to a definition.
    [[nodiscard]] bool isCycle(const Vector<const DefinitionData*>& chain) const noexcept;

    static std::string whyUnknown(std::string_view name, std::string_view user);

    static std::string whyNoChild(std::string_view definition, std::string_view path);

    /// The last of `path` also stands earlier in it.
    static std::string whyCyclic(const char* links, const Vector<const DefinitionData*>& path);

    Owned<DefinitionMap> definitions;
    // Worlds' caches hold this in place of the library, whose values can then go with the Definitions.
    std::shared_ptr<Revision> revision;

    // A draft lies over a library, and hides those of its definitions that have the draft's owner.
    const DefinitionLibrary* beneath = nullptr;
    std::shared_ptr<const void> owner;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "definition_library.ipp"
#endif
