#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../ecs/world.hpp"
#include "../state/schema.hpp"
#include "detail/syntax/editable_json.hpp"
#include "file_limits.hpp"
#include "loaded_members.hpp"
#include "unknown_data.hpp"

#if defined(GAMEKIT_COMPILED) && __has_include(<nlohmann/json_fwd.hpp>) // a vendored copy may be the one header
#include <nlohmann/json_fwd.hpp>
#else
#include <nlohmann/json.hpp>
#endif

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {

namespace detail {
class DocumentReader;
struct SnapshotData;
} // namespace detail

/// Saves and loads a Schema's state as JSON. It borrows the Schema and the Definitions, and its calls throw
/// InvalidOperation once either is gone.
///
/// The `try` forms return what is wrong with a file or a disk. Misuse throws from both forms: a store that the Schema
/// doesn't list, a type with no `fields` or no default value, a call under the guard.
class SaveFormat {
public:
    /// Writes `version`, which is the game's own, and reads any up to it. Loaded members keep the names of their
    /// definitions, but are not dressed.
    SaveFormat(const Schema& schema, std::uint32_t version) noexcept
        : schema_{&schema}, schemaLife_{detail::StateAccess::lifetime(schema).tryWatch()}, version_{version} {}

    /// Also gives each loaded member what its definition says where the save is silent: a field that it lacks, ignored
    /// components, and dressers. It refuses a save that names an unknown definition.
    SaveFormat(const Schema& schema, std::uint32_t version, const Definitions& definitions) noexcept;

    /// A temporary would not outlive the format.
    SaveFormat(const Schema&&, std::uint32_t) = delete;
    /// A temporary would not outlive the format.
    SaveFormat(const Schema&&, std::uint32_t, const Definitions&) = delete;
    /// A temporary would not outlive the format.
    SaveFormat(const Schema&, std::uint32_t, const Definitions&&) = delete;

    /// Sets how a save of version `from` becomes one of the next. It edits the whole document, before that is checked
    /// against the Schema. A version that only adds fields needs none.
    template <std::same_as<nlohmann::json> Tree = nlohmann::json>
    SaveFormat& addMigration(std::uint32_t from, std::type_identity_t<std::function<void(Tree&)>> migration) {
        static_assert(requires { sizeof(Tree); }, "a file with a migration must #include <nlohmann/json.hpp>");
        return add({from, migration ? detail::makeShared<decltype(migration)>(std::move(migration)) : nullptr,
                    &detail::EditableJson<Tree>::make});
    }

    /// Sets the size of the largest save that is read or written, in place of MAX_FILE_BYTES.
    SaveFormat& setMaxBytes(std::size_t maxBytes) noexcept;

    /// The World's state as text, the same for the same state. Throws InvalidOperation while commands are pending,
    /// and SaveError for a state that this format would not load.
    [[nodiscard]] std::string save(const World& world) const;

    /// A part of the World as text, for `loadInto`: these members with all that would be disposed with them, and no
    /// contexts. A reference that leaves the part is written as its target's save id, or else as null. Also throws
    /// StaleHandle for a dead root.
    [[nodiscard]] std::string save(const World& world, std::span<const EntityId> roots) const;

    /// Saves to a file, replacing any old one atomically. Throws SaveError, and keeps the old one, if it can't.
    void saveFile(const World& world, const std::filesystem::path& path) const;

    /// Like `saveFile`, but returns the failure.
    FileResult trySaveFile(const World& world, const std::filesystem::path& path) const;

    /// The text that saving its World would have given. It touches no World, so another thread may call it while the
    /// game runs, unless that changes the Schema, the Definitions or the snapshot. The Schema must be the one that
    /// captured it.
    [[nodiscard]] std::string save(const Snapshot& snapshot) const;

    /// Saves a snapshot to a file, likewise.
    void saveFile(const Snapshot& snapshot, const std::filesystem::path& path) const;

    /// Like `saveFile`, but returns the failure.
    FileResult trySaveFile(const Snapshot& snapshot, const std::filesystem::path& path) const;

    /// Replaces the World's members and the Schema's contexts with the saved ones, and drops pending commands. Former
    /// ids become stale. Throws LoadError, which calls the text `source`, and changes nothing if the text is bad or
    /// the members don't fit. Hooks and observers run as in Schema::restore.
    void load(World& world, std::string_view text, std::string_view source = "save") const;

    /// Like `load`, but returns the failure.
    FileResult tryLoad(World& world, std::string_view text, std::string_view source = "save") const;

    /// Like `load`, from a file.
    void loadFile(World& world, const std::filesystem::path& path) const;

    /// Like `loadFile`, but returns the failure.
    FileResult tryLoadFile(World& world, const std::filesystem::path& path) const;

    /// Adds the saved members to the World's own, and returns them. Contexts are skipped.
    /// Throws LoadError, and changes nothing, if the text is bad, the members don't fit or one's save id is taken.
    /// Hooks and observers run as in Definitions::instantiate.
    LoadedMembers loadInto(World& world, std::string_view text, std::string_view source = "save") const;

    /// Like `loadInto`, but returns the failure. `added` is a LoadedMembers, or just the vector. It is then empty.
    template <std::derived_from<std::vector<EntityId>> Members>
    FileResult tryLoadInto(World& world, std::string_view text, Members& added,
                           std::string_view source = "save") const {
        LoadedMembers all;
        added = {};
        FileResult result = addPart(world, {"SaveFormat::tryLoadInto", text, source}, all);
        added = std::move(all);
        return result;
    }

    /// What loads have kept in the World without knowing it, by kind and then by name. See keepUnknownData.
    [[nodiscard]] std::vector<UnknownData> unknownData(const World& world) const;

private:
    struct Input {
        const char* operation;
        std::string_view text;
        std::string_view source;
        std::string* ownText = nullptr; // to be freed once it is parsed
    };

    SaveFormat& add(detail::Migration migration);

    [[nodiscard]] const detail::SchemaData& schema() const noexcept { return detail::StateAccess::data(*schema_); }

    /// Null if the format has no Definitions.
    [[nodiscard]] const detail::DefinitionLibrary* library(const detail::DefinitionLibrary& noneYet) const noexcept;

    void requireBorrowed(const detail::Site& site) const;

    void requireUsable(const detail::Site& site, const detail::WorldCore& core) const;

    FileResult write(const char* operation, const World& world, std::string& text,
                     std::optional<std::span<const EntityId>> roots = {}) const;

    FileResult write(const char* operation, const Snapshot& snapshot, std::string& text) const;

    template <class State>
    FileResult writeFile(const char* operation, const State& state, const std::filesystem::path& path) const;

    FileResult readFile(const char* operation, World& world, const std::filesystem::path& path) const;

    FileResult addPart(World& world, const Input& input, LoadedMembers& added) const;

    FileResult replaceState(World& world, const Input& input) const;

    FileResult readSnapshot(detail::WorldCore& core, const Input& input, detail::SnapshotData& snapshot) const;

    /// Parses a save, brings it up to this version, and hands it to `take`.
    FileResult read(detail::WorldCore& core, const Input& input, detail::DocumentReader& document,
                    const std::function<bool(const detail::Json&)>& take) const;

    const Schema* schema_;
    detail::Lifetime::Watch schemaLife_;
    const Definitions* definitions_ = nullptr;
    detail::Lifetime::Watch definitionsLife_;
    std::uint32_t version_;

    std::size_t maxBytes_ = MAX_FILE_BYTES;
    detail::Vector<detail::Migration> migrations_; // in order
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "save_format.ipp"
#endif
