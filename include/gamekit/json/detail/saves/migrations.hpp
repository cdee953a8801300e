#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/fail.hpp"
#include "../syntax/document_reader.hpp"
#include "../syntax/editable_json.hpp"

#include <cstdint>
#include <functional>
#include <map>

namespace gamekit::detail {

/// By the version that each one upgrades from.
using Migrations = std::map<std::uint32_t, std::function<void(nlohmann::json&)>>;

inline bool checkOutline(DocumentReader& document, const Json& save) {
    return document.expectObject(save, {"gamekit", "version", "contexts", "entities", "external", "roots"}) &&
           document.ifPresent(save, "contexts",
                              [&](const Json& node) { return document.expect(node.isObject(), node, "an object"); }) &&
           document.required(save, "entities", [&](const Json& entities) {
               return document.eachElement(entities, [&](std::size_t, const Json& entity) {
                   return document.expect(entity.isObject(), entity, "an object");
               });
           });
}

/// A migration that trips over a damaged file throws one of nlohmann/json's errors, which is then the file's fault.
inline bool migrate([[maybe_unused]] DocumentReader& document, nlohmann::json& save,
                    const Migrations::value_type& migration) {
#if GAMEKIT_DETAIL_EXCEPTIONS
    try {
        migration.second(save);
    } catch (const nlohmann::json::exception& error) {
        return document.refuse(
            {"the migration from version ", toText(migration.first), " failed: ", clipped(error.what(), 200)});
    }
#else
    migration.second(save);
#endif
    return true;
}

/// Checks a save's versions and top level, and brings it up to `newest`.
inline bool upgrade(DocumentReader& document, ParsedFile& file, std::uint32_t newest, const Migrations& migrations) {
    const Json& save = file.root;
    std::uint64_t version = 0;
    // The versions come first, since a newer file may have keys that this release doesn't know.
    bool good =
        document.expect(save.isObject(), save, "an object") &&
        document.required(save, "gamekit", [&](const Json& node) { return document.readFormatVersion(node); }) &&
        document.required(save, "version",
                          [&](const Json& node) { return document.readVersion(node, "save", newest, version); }) &&
        checkOutline(document, save);
    auto migration = migrations.lower_bound(static_cast<std::uint32_t>(version));
    EditableJson tree;
    if (good && migration != migrations.end()) {
        tree.takeFrom(file);
    }
    for (; good && migration != migrations.end(); ++migration) {
        good = migrate(document, tree.root, *migration);
        tree.copyTo(file);
        good = good && checkOutline(document, save);
    }
    return good;
}

} // namespace gamekit::detail
