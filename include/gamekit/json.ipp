#pragma once

// The bodies of json.hpp. See compiled.hpp.

#if __has_include(<nlohmann/json.hpp>)
#include "json/definition_files.ipp"
#include "json/load_definitions.ipp"
#include "json/save_format.ipp"
#include "json/unknown_data.ipp"
#endif
