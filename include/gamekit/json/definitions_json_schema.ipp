#pragma once

#include "definitions_json_schema.hpp"

#include "detail/definition_files/json_schema_writer.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY std::string definitionsJsonSchema(const Schema& schema) {
    return detail::JsonSchemaWriter{}.write(detail::StateAccess::data(schema));
}

} // namespace gamekit
