#pragma once

#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../state/schema.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace gamekit {

/// Like loadDefinitions, but returns the failure.
FileResult tryLoadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                              std::string_view source = "definitions");

/// Adds the definitions in a JSON text, whose components are those of `schema`, by label. Bases and children must be
/// in the text or already defined. Throws LoadError, which calls the text `source`, and adds none if anything is wrong.
void loadDefinitions(Definitions& definitions, const Schema& schema, std::string_view text,
                     std::string_view source = "definitions");

/// Like loadDefinitionsFile, but returns the failure.
FileResult tryLoadDefinitionsFile(Definitions& definitions, const Schema& schema, const std::filesystem::path& path);

/// Like loadDefinitions, from a file.
void loadDefinitionsFile(Definitions& definitions, const Schema& schema, const std::filesystem::path& path);

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "load_definitions.ipp"
#endif
