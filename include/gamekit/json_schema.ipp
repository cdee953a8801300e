#pragma once

// The bodies of definitionsJsonSchema, the only ones that need all of nlohmann/json. See compiled.hpp.

#if __has_include(<nlohmann/json.hpp>)
#include "json/definitions_json_schema.ipp"
#endif
