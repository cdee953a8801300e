#pragma once

// The bodies of wire.hpp. See compiled.hpp.

#include "wire/wire_format.ipp"
