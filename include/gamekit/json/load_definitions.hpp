#pragma once

#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../definitions/detail/reload/draft.hpp"
#include "../state/schema.hpp"
#include "detail/definition_files/definitions_reader.hpp"
#include "detail/disk/files.hpp"
#include "file_limits.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace gamekit {

/// Like loadDefinitions, but returns the failure.
inline FileResult tryLoadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                                     std::string_view source = "definitions") {
    detail::Draft draft{detail::StateAccess::data(definitions), nullptr};
    detail::DefinitionsReader reader{draft.next()};
    FileResult result = reader.add(text, source);
    result = result ? reader.finish(detail::StateAccess::data(schema)) : result;
    if (result) {
        draft.commit();
    }
    return result;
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
