#pragma once

// The path by which version 1.0 offered `fields`.

#include "../reflect/fields.hpp"
