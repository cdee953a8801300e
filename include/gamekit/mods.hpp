#pragma once

// Components that are defined at run time, and queries of keys that are known only then. Needs only the standard
// library.

#include "mods/component.hpp"
#include "mods/declare.hpp"
#include "mods/define.hpp"
#include "mods/field.hpp"
#include "mods/query.hpp"
#include "mods/value.hpp"
