#pragma once

#include "../../core/detail/compiler.hpp"
#include "../../core/detail/fail.hpp"
#include "document_reader.hpp"

#include <cstdint>
#include <functional>
#include <map>

namespace gamekit::detail {

/// By the version that each one upgrades from.
using Migrations = std::map<std::uint32_t, std::function<void(Json&)>>;

inline bool checkOutline(DocumentReader& document, const Json& save) {
    return document.expectObject(save, {"gamekit", "version", "contexts", "entities"}) &&
           document.ifPresent(save, "contexts",
                              [&](const Json& node) { return document.expect(node.is_object(), node, "an object"); }) &&
           document.required(save, "entities", [&](const Json& entities) {
               return document.eachElement(entities, [&](std::size_t, const Json& entity) {
                   return document.expect(entity.is_object(), entity, "an object");
               });
           });
}

/// A migration that trips over a damaged file throws one of nlohmann/json's errors, which is then the file's fault.
inline bool migrate([[maybe_unused]] DocumentReader& document, Json& save, const Migrations::value_type& migration) {
#if GAMEKIT_DETAIL_EXCEPTIONS
    try {
        migration.second(save);
    } catch (const Json::exception& error) {
        return document.refuse(
            {"the migration from version ", toText(migration.first), " failed: ", clipped(error.what(), 200)});
    }
#else
    migration.second(save);
#endif
    return true;
}

/// Checks a save's versions and top level, and brings it up to `newest`.
inline bool upgrade(DocumentReader& document, Json& save, std::uint32_t newest, const Migrations& migrations) {
    std::uint64_t version = 0;
    // The versions come first, since a newer file may have keys that this release doesn't know.
    bool good =
        document.expect(save.is_object(), save, "an object") &&
        document.required(save, "gamekit", [&](const Json& node) { return document.readFormatVersion(node); }) &&
        document.required(save, "version",
                          [&](const Json& node) { return document.readVersion(node, "save", newest, version); }) &&
        checkOutline(document, save);
    for (const Migrations::value_type& migration : migrations) {
        if (good && migration.first >= version) {
            good = migrate(document, save, migration) && checkOutline(document, save);
        }
    }
    return good;
}

} // namespace gamekit::detail
