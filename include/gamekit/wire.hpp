#pragma once

// Exact snapshots and values as bytes. Needs only the standard library.

#include "gamekit.hpp"
#include "wire/wire_format.hpp"
#include "wire/wire_reader.hpp"
#include "wire/wire_writer.hpp"
