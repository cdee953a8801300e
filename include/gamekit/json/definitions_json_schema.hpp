#pragma once

#include "../state/schema.hpp"

#include <string>

namespace gamekit {

/// A JSON Schema (draft 7) for definition files with these components, by which an editor completes and checks them.
/// Keys that no file can give a value are left out.
[[nodiscard]] std::string definitionsJsonSchema(const Schema& schema);

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "definitions_json_schema.ipp"
#endif
