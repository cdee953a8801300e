#pragma once

// Saves and definition files. Needs nlohmann/json 3.11 or later.

#include "core/file_result.hpp"
#include "gamekit.hpp"
#include "json/definition_files.hpp"
#include "json/definitions_json_schema.hpp"
#include "json/file_limits.hpp"
#include "json/load_definitions.hpp"
#include "json/save_format.hpp"
#include "json/unknown_data.hpp"
