#pragma once

// The bodies of mods.hpp. See compiled.hpp.

#include "mods/declare.ipp"
#include "mods/define.ipp"
#include "mods/field.ipp"
#include "mods/query.ipp"
#include "mods/value.ipp"
