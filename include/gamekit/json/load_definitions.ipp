#pragma once

#include "load_definitions.hpp"

#include "../definitions/detail/reload/draft.hpp"
#include "detail/definition_files/definitions_reader.hpp"
#include "detail/disk/files.hpp"
#include "file_limits.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY FileResult tryLoadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                                                  std::string_view source) {
    detail::Draft draft{detail::StateAccess::data(definitions), nullptr};
    detail::DefinitionsReader reader{draft.next()};
    FileResult result = reader.add(text, source);
    result = result ? reader.finish(detail::StateAccess::data(schema)) : result;
    if (result) {
        draft.commit();
    }
    return result;
}

GAMEKIT_DETAIL_BODY void loadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                                         std::string_view source) {
    detail::raiseUnless<LoadError>(tryLoadDefinitions(definitions, schema, text, source));
}

GAMEKIT_DETAIL_BODY FileResult tryLoadDefinitionsFile(Definitions& definitions, const Schema& schema,
                                                      const std::filesystem::path& path) {
    std::string text;
    const FileResult opened = detail::readFile(path, MAX_FILE_BYTES, text);
    return opened ? tryLoadDefinitions(definitions, schema, text, detail::nameOf(path)) : opened;
}

GAMEKIT_DETAIL_BODY void loadDefinitionsFile(Definitions& definitions, const Schema& schema,
                                             const std::filesystem::path& path) {
    detail::raiseUnless<LoadError>(tryLoadDefinitionsFile(definitions, schema, path));
}

} // namespace gamekit
