#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../ecs/world.hpp"
#include "../state/detail/snapshot/restore.hpp"
#include "../state/schema.hpp"
#include "detail/disk/files.hpp"
#include "detail/disk/replace_file.hpp"
#include "detail/saves/migrations.hpp"
#include "detail/saves/part_reader.hpp"
#include "detail/saves/save_reader.hpp"
#include "detail/saves/save_writer.hpp"
#include "detail/syntax/parse.hpp"
#include "file_limits.hpp"
#include "loaded_members.hpp"

#include <nlohmann/json.hpp>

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
    SaveFormat(const Schema& schema, std::uint32_t version, const Definitions& definitions) noexcept
        : SaveFormat{schema, version} {
        definitions_ = &definitions;
        definitionsLife_ = detail::StateAccess::lifetime(definitions).tryWatch();
    }

    /// A temporary would not outlive the format.
    SaveFormat(const Schema&&, std::uint32_t) = delete;
    /// A temporary would not outlive the format.
    SaveFormat(const Schema&&, std::uint32_t, const Definitions&) = delete;
    /// A temporary would not outlive the format.
    SaveFormat(const Schema&, std::uint32_t, const Definitions&&) = delete;

    /// Sets how a save of version `from` becomes one of the next. It edits the whole document, before that is checked
    /// against the Schema. A version that only adds fields needs none.
    SaveFormat& addMigration(std::uint32_t from, std::function<void(nlohmann::json&)> migration) {
        const detail::Site site{"SaveFormat::addMigration"};
        if (!migration) {
            detail::fail<InvalidOperation>(site, "the function is empty; pass one that takes nlohmann::json&");
        }
        if (from >= version_) {
            detail::fail<InvalidOperation>(site, {"version ", detail::toText(from), " is not older than the format's ",
                                                  detail::toText(version_), "; pass the version to migrate from"});
        }
        if (migrations_.contains(from)) {
            detail::fail<DuplicateRegistration>(
                site, {"version ", detail::toText(from), " already has a migration; do both jobs in one"});
        }
        migrations_[from] = std::move(migration);
        return *this;
    }

    /// Sets the size of the largest save that is read or written, in place of MAX_FILE_BYTES.
    SaveFormat& setMaxBytes(std::size_t maxBytes) noexcept {
        maxBytes_ = maxBytes;
        return *this;
    }

    /// The World's state as text, the same for the same state. Throws InvalidOperation while commands are pending,
    /// and SaveError for a state that this format would not load.
    [[nodiscard]] std::string save(const World& world) const {
        std::string text;
        detail::raiseUnless<SaveError>(write("SaveFormat::save", world, text));
        return text;
    }

    /// A part of the World as text, for `loadInto`: these members with all that would be disposed with them, and no
    /// contexts. A reference that leaves the part is written as its target's save id, or else as null. Also throws
    /// StaleHandle for a dead root.
    [[nodiscard]] std::string save(const World& world, std::span<const EntityId> roots) const {
        std::string text;
        detail::raiseUnless<SaveError>(write("SaveFormat::save", world, text, roots));
        return text;
    }

    /// Saves to a file, replacing any old one atomically. Throws SaveError, and keeps the old one, if it can't.
    void saveFile(const World& world, const std::filesystem::path& path) const {
        detail::raiseUnless<SaveError>(writeFile("SaveFormat::saveFile", world, path));
    }

    /// Like `saveFile`, but returns the failure.
    FileResult trySaveFile(const World& world, const std::filesystem::path& path) const {
        return writeFile("SaveFormat::trySaveFile", world, path);
    }

    /// Replaces the World's members and the Schema's contexts with the saved ones, and drops pending commands. Former
    /// ids become stale. Throws LoadError, which calls the text `source`, and changes nothing if the text is bad or
    /// the members don't fit. Hooks and observers run as in Schema::restore.
    void load(World& world, std::string_view text, std::string_view source = "save") const {
        detail::raiseUnless<LoadError>(
            replaceState(detail::WorldAccess::core(world), {"SaveFormat::load", text, source}));
    }

    /// Like `load`, but returns the failure.
    FileResult tryLoad(World& world, std::string_view text, std::string_view source = "save") const {
        return replaceState(detail::WorldAccess::core(world), {"SaveFormat::tryLoad", text, source});
    }

    /// Like `load`, from a file.
    void loadFile(World& world, const std::filesystem::path& path) const {
        detail::raiseUnless<LoadError>(readFile("SaveFormat::loadFile", world, path));
    }

    /// Like `loadFile`, but returns the failure.
    FileResult tryLoadFile(World& world, const std::filesystem::path& path) const {
        return readFile("SaveFormat::tryLoadFile", world, path);
    }

    /// Adds the saved members to the World's own, and returns them. Contexts are skipped.
    /// Throws LoadError, and changes nothing, if the text is bad, the members don't fit or one's save id is taken.
    /// Hooks and observers run as in Definitions::instantiate.
    LoadedMembers loadInto(World& world, std::string_view text, std::string_view source = "save") const {
        LoadedMembers added;
        detail::raiseUnless<LoadError>(addPart(world, {"SaveFormat::loadInto", text, source}, added));
        return added;
    }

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

private:
    struct Input {
        const char* operation;
        std::string_view text;
        std::string_view source;
        std::string* ownText = nullptr; // to be freed once it is parsed
    };

    [[nodiscard]] const detail::SchemaData& schema() const noexcept { return detail::StateAccess::data(*schema_); }

    /// Null if the format has no Definitions.
    [[nodiscard]] const detail::DefinitionLibrary* library(const detail::DefinitionLibrary& noneYet) const noexcept {
        if (definitions_ == nullptr) {
            return nullptr;
        }
        const auto& defined = detail::StateAccess::data(*definitions_);
        return defined ? defined.get() : &noneYet;
    }

    void requireBorrowed(const detail::Site& site) const {
        if (schemaLife_.hasEnded() || definitionsLife_.hasEnded()) {
            detail::fail<InvalidOperation>(site, {"the format's ", schemaLife_.hasEnded() ? "Schema" : "Definitions",
                                                  " has been destroyed; keep it for as long as the SaveFormat"});
        }
    }

    void requireUsable(const detail::Site& site, const detail::WorldCore& core) const {
        core.storage.requireReadable(site);
        core.storage.requireOpen(site);
        requireBorrowed(site);
        schema().requireMatch(site.operation, core.storage.stores);
    }

    FileResult write(const char* operation, const World& world, std::string& text,
                     std::optional<std::span<const EntityId>> roots = {}) const {
        detail::WorldCore& core = detail::WorldAccess::core(world);
        requireUsable({operation}, core);
        if (!core.commands.isEmpty()) {
            detail::fail<InvalidOperation>(
                {operation},
                "commands are pending, and a save can't hold them; call flush first, or settle if hooks defer more");
        }
        schema().requireContextsListed(operation, core.contexts);
        const detail::StructuralGuard::ReadLock lock{core.storage.guard, detail::StructuralGuard::Reason::Query};
        const detail::DefinitionLibrary noneYet;
        for (const EntityId root : roots.value_or(std::span<const EntityId>{})) {
            core.storage.requireAlive({operation, nullptr, root});
        }
        using Contexts = detail::SaveWriter::Contexts;
        const auto places = roots ? detail::SavedPlaces{core.storage, *roots} : detail::SavedPlaces{core.storage};
        detail::SaveWriter writer{operation, schema(), library(noneYet), core, places, text};
        return writer.write(version_, maxBytes_, roots ? Contexts::LeftOut : Contexts::Saved);
    }

    FileResult writeFile(const char* operation, const World& world, const std::filesystem::path& path) const {
        std::string text;
        const FileResult written = write(operation, world, text);
        return written ? detail::replaceFile(path, text) : written;
    }

    FileResult readFile(const char* operation, World& world, const std::filesystem::path& path) const {
        std::string text;
        const FileResult opened = detail::readFile(path, maxBytes_, text);
        return opened ? replaceState(detail::WorldAccess::core(world), {operation, text, detail::nameOf(path), &text})
                      : opened;
    }

    FileResult addPart(World& world, const Input& input, LoadedMembers& added) const {
        detail::WorldCore& core = detail::WorldAccess::core(world);
        core.storage.requireIdle({input.operation});
        requireUsable({input.operation}, core);
        const detail::DefinitionLibrary noneYet;
        detail::OriginTable origins{input.operation, "SaveFormat", library(noneYet)};
        detail::DocumentReader document{input.source};
        detail::PartReader reader{input.operation, schema(), origins, document, core};
        FileResult result = read(core, input, document, [&](const detail::Json& save) { return reader.read(save); });
        if (result) {
            added = reader.commit();
        }
        return result;
    }

    FileResult replaceState(detail::WorldCore& core, const Input& input) const {
        core.storage.requireIdle({input.operation});
        requireUsable({input.operation}, core);
        detail::SnapshotData snapshot;
        FileResult result = readSnapshot(core, input, snapshot);
        if (result) {
            detail::restore(input.operation, schema(), core, snapshot);
        }
        return result;
    }

    FileResult readSnapshot(detail::WorldCore& core, const Input& input, detail::SnapshotData& snapshot) const {
        const detail::DefinitionLibrary noneYet;
        detail::OriginTable origins{input.operation, "SaveFormat", library(noneYet)};
        detail::DocumentReader document{input.source};
        detail::SaveReader reader{input.operation, schema(), origins, document, snapshot};
        return read(core, input, document, [&](const detail::Json& save) { return reader.read(save, core.storage); });
    }

    /// Parses a save, brings it up to this version, and hands it to `take`.
    FileResult read(detail::WorldCore& core, const Input& input, detail::DocumentReader& document,
                    const std::function<bool(const detail::Json&)>& take) const {
        const auto lock = core.storage.lockForCallbacks(); // migrations and constructors are the game's code
        detail::ParsedFile save;
        if (FileResult parsed = detail::parseDocument(input.text, input.source, maxBytes_, save); !parsed) {
            return parsed;
        }
        if (input.ownText != nullptr) {
            std::string{}.swap(*input.ownText);
        }
        const bool good = detail::upgrade(document, save, version_, migrations_) && take(save.root);
        return good ? FileResult{} : document.result();
    }

    const Schema* schema_;
    detail::Lifetime::Watch schemaLife_;
    const Definitions* definitions_ = nullptr;
    detail::Lifetime::Watch definitionsLife_;
    std::uint32_t version_;

    std::size_t maxBytes_ = MAX_FILE_BYTES;
    detail::Migrations migrations_;
};

} // namespace gamekit
