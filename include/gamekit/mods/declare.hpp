#pragma once

#include "../core/file_result.hpp"
#include "../state/schema.hpp"

#include <filesystem>
#include <string_view>

namespace gamekit::mods {

/// Defines the components under a definition file's `"declare"`, in the order of their names. Call it before the file
/// is loaded. Throws LoadError, which calls the text `source`, and adds none if anything is wrong with them.
void declare(Schema& schema, std::string_view text, std::string_view source = "definitions");

/// Like `declare`, but returns the failure.
FileResult tryDeclare(Schema& schema, std::string_view text, std::string_view source = "definitions");

/// Like `declare`, from a file.
void declareFile(Schema& schema, const std::filesystem::path& path);

/// Like `declareFile`, but returns the failure.
FileResult tryDeclareFile(Schema& schema, const std::filesystem::path& path);

} // namespace gamekit::mods

#ifndef GAMEKIT_COMPILED
#include "declare.ipp"
#endif
