#pragma once

#include "save_format.hpp"

#include "../state/detail/snapshot/restore.hpp"
#include "detail/disk/replace_file.hpp"
#include "detail/saves/migrations.hpp"
#include "detail/saves/part_reader.hpp"
#include "detail/saves/save_reader.hpp"
#include "detail/saves/save_writer.hpp"

#include "detail/syntax/document_reader.hpp"

#include "../definitions/detail/origin_table.hpp"
#include "../state/detail/snapshot/snapshot_data.hpp"
#include "detail/disk/files.hpp"
#include "detail/saves/saved_places.hpp"
#include "detail/syntax/parse.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY SaveFormat::SaveFormat(const Schema& schema, std::uint32_t version,
                                           const Definitions& definitions) noexcept
    : SaveFormat{schema, version} {
    definitions_ = &definitions;
    definitionsLife_ = detail::StateAccess::lifetime(definitions).tryWatch();
}

GAMEKIT_DETAIL_BODY SaveFormat& SaveFormat::setMaxBytes(std::size_t maxBytes) noexcept {
    maxBytes_ = maxBytes;
    return *this;
}

template <class State>
FileResult SaveFormat::writeFile(const char* operation, const State& state, const std::filesystem::path& path) const {
    std::string text;
    const FileResult written = write(operation, state, text);
    return written ? detail::replaceFile(path, text) : written;
}

GAMEKIT_DETAIL_BODY std::string SaveFormat::save(const World& world) const {
    std::string text;
    detail::raiseUnless<SaveError>(write("SaveFormat::save", world, text));
    return text;
}

GAMEKIT_DETAIL_BODY std::string SaveFormat::save(const World& world, std::span<const EntityId> roots) const {
    std::string text;
    detail::raiseUnless<SaveError>(write("SaveFormat::save", world, text, roots));
    return text;
}

GAMEKIT_DETAIL_BODY void SaveFormat::saveFile(const World& world, const std::filesystem::path& path) const {
    detail::raiseUnless<SaveError>(writeFile("SaveFormat::saveFile", world, path));
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::trySaveFile(const World& world, const std::filesystem::path& path) const {
    return writeFile("SaveFormat::trySaveFile", world, path);
}

GAMEKIT_DETAIL_BODY std::string SaveFormat::save(const Snapshot& snapshot) const {
    std::string text;
    detail::raiseUnless<SaveError>(write("SaveFormat::save", snapshot, text));
    return text;
}

GAMEKIT_DETAIL_BODY void SaveFormat::saveFile(const Snapshot& snapshot, const std::filesystem::path& path) const {
    detail::raiseUnless<SaveError>(writeFile("SaveFormat::saveFile", snapshot, path));
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::trySaveFile(const Snapshot& snapshot,
                                                       const std::filesystem::path& path) const {
    return writeFile("SaveFormat::trySaveFile", snapshot, path);
}

GAMEKIT_DETAIL_BODY void SaveFormat::load(World& world, std::string_view text, std::string_view source) const {
    detail::raiseUnless<LoadError>(replaceState(world, {"SaveFormat::load", text, source}));
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::tryLoad(World& world, std::string_view text, std::string_view source) const {
    return replaceState(world, {"SaveFormat::tryLoad", text, source});
}

GAMEKIT_DETAIL_BODY void SaveFormat::loadFile(World& world, const std::filesystem::path& path) const {
    detail::raiseUnless<LoadError>(readFile("SaveFormat::loadFile", world, path));
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::tryLoadFile(World& world, const std::filesystem::path& path) const {
    return readFile("SaveFormat::tryLoadFile", world, path);
}

GAMEKIT_DETAIL_BODY LoadedMembers SaveFormat::loadInto(World& world, std::string_view text,
                                                       std::string_view source) const {
    LoadedMembers added;
    detail::raiseUnless<LoadError>(addPart(world, {"SaveFormat::loadInto", text, source}, added));
    return added;
}

GAMEKIT_DETAIL_BODY std::vector<UnknownData> SaveFormat::unknownData(const World& world) const {
    const detail::WorldCore& core = detail::WorldAccess::core(world);
    requireUsable({"SaveFormat::unknownData"}, core);
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> counts;
    const auto count = [&](const void* kept) {
        for (std::size_t number = 0; kept != nullptr && number < detail::as<detail::KeptValues>(kept).size();
             ++number) {
            const detail::KeptValue& value = detail::as<detail::KeptValues>(kept)[number];
            ++counts[{value.kind, value.name}];
        }
    };
    count(core.contexts.addressOf(detail::kKeptOfWorld));
    const detail::DefinitionLibrary noneYet;
    const detail::DefinitionLibrary* const known = library(noneYet);
    const detail::StoreRecord* const record = core.storage.stores.find(detail::kKeptOfMember);
    core.storage.ids().eachLive([&](std::uint32_t index) {
        count(record != nullptr ? record->find(core.storage.ids().idAt(index)) : nullptr);
        const detail::Origin* const origin = core.origins.find(core.storage.records[index].origin);
        if (origin != nullptr && known != nullptr && known->find(origin->name) == nullptr) {
            ++counts[{"definition", origin->name}];
        }
    });
    std::vector<UnknownData> all;
    all.reserve(counts.size());
    for (const auto& [what, times] : counts) {
        all.push_back({std::string{what.first}, std::string{what.second}, times});
    }
    return all;
}

GAMEKIT_DETAIL_BODY SaveFormat& SaveFormat::add(detail::Migration migration) {
    const detail::Site site{"SaveFormat::addMigration"};
    const std::uint32_t from = migration.from;
    if (!migration.function) {
        detail::fail<InvalidOperation>(site, "the function is empty; pass one that takes nlohmann::json&");
    }
    if (from >= version_) {
        detail::fail<InvalidOperation>(site, {"version ", detail::toText(from), " is not older than the format's ",
                                              detail::toText(version_), "; pass the version to migrate from"});
    }
    for (const detail::Migration& other : migrations_) {
        if (other.from == from) {
            detail::fail<DuplicateRegistration>(
                site, {"version ", detail::toText(from), " already has a migration; do both jobs in one"});
        }
    }
    detail::Migration* place = &migrations_.push_back(std::move(migration));
    for (; place != migrations_.begin() && place[-1].from > from; --place) {
        std::swap(place[-1], place[0]);
    }
    return *this;
}

GAMEKIT_DETAIL_BODY const detail::DefinitionLibrary*
SaveFormat::library(const detail::DefinitionLibrary& noneYet) const noexcept {
    if (definitions_ == nullptr) {
        return nullptr;
    }
    const auto& defined = detail::StateAccess::data(*definitions_);
    return defined ? defined.get() : &noneYet;
}

GAMEKIT_DETAIL_BODY void SaveFormat::requireBorrowed(const detail::Site& site) const {
    if (schemaLife_.hasEnded() || definitionsLife_.hasEnded()) {
        detail::fail<InvalidOperation>(site, {"the format's ", schemaLife_.hasEnded() ? "Schema" : "Definitions",
                                              " has been destroyed; keep it for as long as the SaveFormat"});
    }
}

GAMEKIT_DETAIL_BODY void SaveFormat::requireUsable(const detail::Site& site, const detail::WorldCore& core) const {
    core.storage.requireReadable(site);
    core.storage.requireOpen(site);
    requireBorrowed(site);
    schema().requireMatch(site.operation, core.storage.stores);
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::write(const char* operation, const World& world, std::string& text,
                                                 std::optional<std::span<const EntityId>> roots) const {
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
    const detail::SavedState state{operation, schema(), core, places};
    detail::SaveWriter writer{operation, schema(), library(noneYet), state, places, text};
    detail::CapturedExternals externals;
    if (!roots) {
        detail::captureExternals(schema(), world, externals);
    }
    return writer.write(version_, maxBytes_, roots ? Contexts::LeftOut : Contexts::Saved, externals);
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::write(const char* operation, const Snapshot& snapshot,
                                                 std::string& text) const {
    requireBorrowed({operation});
    const detail::SnapshotData& data = detail::dataOf(snapshot);
    data.requireOf(operation, schema());
    const auto members = detail::makeOwned<detail::Storage>(data.ids.liveCount());
    detail::unpackMembers(data, *members);
    const detail::DefinitionLibrary noneYet;
    const detail::SavedPlaces places{*members};
    const detail::SavedState state{data};
    return detail::SaveWriter{operation, schema(), library(noneYet), state, places, text}.write(
        version_, maxBytes_, detail::SaveWriter::Contexts::Saved, data.externals);
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::readFile(const char* operation, World& world,
                                                    const std::filesystem::path& path) const {
    std::string text;
    const FileResult opened = detail::readFile(path, maxBytes_, text);
    return opened ? replaceState(world, {operation, text, detail::nameOf(path), &text}) : opened;
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::addPart(World& world, const Input& input, LoadedMembers& added) const {
    detail::WorldCore& core = detail::WorldAccess::core(world);
    core.storage.requireIdle({input.operation});
    requireUsable({input.operation}, core);
    const detail::DefinitionLibrary noneYet;
    detail::OriginTable origins{input.operation, "SaveFormat", schema(), library(noneYet)};
    detail::DocumentReader document{input.source};
    detail::PartReader reader{input.operation, schema(), origins, document, core};
    FileResult result = read(core, input, document, [&](const detail::Json& save) { return reader.read(save); });
    if (result) {
        added = reader.commit();
    }
    return result;
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::replaceState(World& world, const Input& input) const {
    detail::WorldCore& core = detail::WorldAccess::core(world);
    core.storage.requireIdle({input.operation});
    requireUsable({input.operation}, core);
    detail::SnapshotData snapshot;
    FileResult result = readSnapshot(core, input, snapshot);
    if (const std::string problem = result ? detail::restore(input.operation, schema(), world, snapshot) : "";
        !problem.empty()) {
        return FileResult{detail::join({input.source, ": ", problem})};
    }
    return result;
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::readSnapshot(detail::WorldCore& core, const Input& input,
                                                        detail::SnapshotData& snapshot) const {
    const detail::DefinitionLibrary noneYet;
    detail::OriginTable origins{input.operation, "SaveFormat", schema(), library(noneYet)};
    detail::DocumentReader document{input.source};
    detail::SaveReader reader{input.operation, schema(), origins, document, snapshot};
    return read(core, input, document, [&](const detail::Json& save) { return reader.read(save, core.storage); });
}

GAMEKIT_DETAIL_BODY FileResult SaveFormat::read(detail::WorldCore& core, const Input& input,
                                                detail::DocumentReader& document,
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

} // namespace gamekit
