#pragma once

#include "declare.hpp"

#include "../json/detail/disk/files.hpp"
#include "../json/file_limits.hpp"
#include "detail/declarations_reader.hpp"

#include <string>
#include <vector>

namespace gamekit::mods {

GAMEKIT_DETAIL_BODY FileResult tryDeclare(Schema& schema, std::string_view text, std::string_view source) {
    detail::ParsedFile file;
    if (FileResult parsed = detail::parseDocument(text, source, MAX_FILE_BYTES, file); !parsed) {
        return parsed;
    }
    detail::DocumentReader document{source};
    std::vector<detail::DeclarationsReader::Declaration> declarations;
    if (!detail::DeclarationsReader{document, detail::StateAccess::data(schema)}.read(file.root, declarations)) {
        return document.result();
    }
    std::vector<const detail::MadeType*> types;
    for (const auto& [name, specs] : declarations) {
        if (types.emplace_back(detail::MadeTypes::obtain(name, specs)) == nullptr) {
            document.refuse({detail::kTooManyMadeTypes});
            return document.result();
        }
    }
    for (const detail::MadeType* type : types) {
        detail::addMadeType(schema, *type);
    }
    return {};
}

GAMEKIT_DETAIL_BODY void declare(Schema& schema, std::string_view text, std::string_view source) {
    detail::raiseUnless<LoadError>(tryDeclare(schema, text, source));
}

GAMEKIT_DETAIL_BODY FileResult tryDeclareFile(Schema& schema, const std::filesystem::path& path) {
    std::string text;
    const FileResult opened = detail::readFile(path, MAX_FILE_BYTES, text);
    return opened ? tryDeclare(schema, text, detail::nameOf(path)) : opened;
}

GAMEKIT_DETAIL_BODY void declareFile(Schema& schema, const std::filesystem::path& path) {
    detail::raiseUnless<LoadError>(tryDeclareFile(schema, path));
}

} // namespace gamekit::mods
