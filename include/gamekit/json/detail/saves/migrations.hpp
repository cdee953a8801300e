#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/fail.hpp"
#include "../syntax/document_reader.hpp"
#include "../syntax/editable_json.hpp"

#include <cstdint>
namespace gamekit::detail {

inline bool checkOutline(DocumentReader& document, const Json& save) {
    return document.expectObject(
               save, {"gamekit", "version", "contexts", "entities", "external", "roots", "externals", "keptRefs"}) &&
           document.ifPresent(save, "contexts",
                              [&](const Json& node) { return document.expect(node.isObject(), node, "an object"); }) &&
           document.required(save, "entities", [&](const Json& entities) {
               return document.eachElement(entities, [&](std::size_t, const Json& entity) {
                   return document.expect(entity.isObject(), entity, "an object");
               });
           });
}

/// Checks a save's versions and top level, and brings it up to `newest`. The migrations are in order.
inline bool upgrade(DocumentReader& document, ParsedFile& file, std::uint32_t newest,
                    const Vector<Migration>& migrations) {
    const Json& save = file.root;
    std::uint64_t version = 0;
    // The versions come first, since a newer file may have keys that this release doesn't know.
    bool good =
        document.expect(save.isObject(), save, "an object") &&
        document.required(save, "gamekit", [&](const Json& node) { return document.readFormatVersion(node); }) &&
        document.required(save, "version",
                          [&](const Json& node) { return document.readVersion(node, "save", newest, version); }) &&
        checkOutline(document, save);
    Owned<MigrationTree> tree;
    for (const Migration& migration : migrations) {
        if (!good || migration.from < version) {
            continue;
        }
        if (!tree) {
            tree = migration.makeTree();
            tree->takeFrom(file);
        }
        const std::string error = tree->edit(migration.function.get());
        good = error.empty() || document.refuse({"the migration from version ", toText(migration.from),
                                                 " failed: ", clipped(error, 200)});
        tree->copyTo(file);
        good = good && checkOutline(document, save);
    }
    return good;
}

} // namespace gamekit::detail
