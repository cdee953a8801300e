#pragma once

// The bodies of definitionsJsonSchema, the only ones that need all of nlohmann/json. See compiled.hpp.

#if __has_include(<nlohmann/json.hpp>)
#include <nlohmann/json.hpp>
#endif

#ifdef NLOHMANN_JSON_NAMESPACE // 3.11 or later
#include "json/definitions_json_schema.ipp"
#endif
