#pragma once

#include "../state/schema.hpp"
#include "detail/definition_files/json_schema_writer.hpp"

#include <string>

namespace gamekit {

/// A JSON Schema (draft 7) for definition files with these components, by which an editor completes and checks them.
/// Keys that no file can give a value are left out.
[[nodiscard]] inline std::string definitionsJsonSchema(const Schema& schema) {
    return detail::JsonSchemaWriter{}.write(detail::StateAccess::data(schema));
}

} // namespace gamekit
