#pragma once

#include "../state/definitions.hpp"
#include "../state/schema.hpp"
#include "detail/definitions_reader.hpp"
#include "detail/files.hpp"
#include "detail/parse.hpp"
#include "file_limits.hpp"
#include "file_result.hpp"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit {

/// Like loadDefinitions, but returns the failure.
inline FileResult tryLoadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                                     std::string_view source = "definitions") {
    std::shared_ptr<detail::DefinitionLibrary>& held = detail::StateAccess::data(definitions);
    const auto library = held ? held : std::make_shared<detail::DefinitionLibrary>();
    detail::DefinitionLibrary added;
    detail::DocumentReader document{source};
    detail::DefinitionsReader reader{"loadDefinitions", detail::StateAccess::data(schema), *library, document, added};
    detail::ParsedFile file;
    if (FileResult parsed = detail::parseDocument(text, source, MAX_FILE_BYTES, file); !parsed) {
        return parsed;
    }
    if (!reader.read(file.root)) {
        return document.result();
    }
    library->definitions.merge(added.definitions);
    ++*library->revision;
    held = library;
    return {};
}

/// Adds the definitions in a JSON text, whose components are those of `schema`, by label. Bases and children must be
/// in the text or already defined. Throws LoadError, which calls the text `source`, and adds none if anything is wrong.
inline void loadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                            std::string_view source = "definitions") {
    detail::raiseUnless<LoadError>(tryLoadDefinitions(definitions, schema, text, source));
}

/// Like loadDefinitionsFile, but returns the failure.
inline FileResult tryLoadDefinitionsFile(Definitions& definitions, const Schema& schema,
                                         const std::filesystem::path& path) {
    std::string text;
    const FileResult opened = detail::readFile(path, MAX_FILE_BYTES, text);
    return opened ? tryLoadDefinitions(definitions, schema, text, detail::nameOf(path)) : opened;
}

/// Like loadDefinitions, from a file.
inline void loadDefinitionsFile(Definitions& definitions, const Schema& schema, const std::filesystem::path& path) {
    detail::raiseUnless<LoadError>(tryLoadDefinitionsFile(definitions, schema, path));
}

} // namespace gamekit
