#pragma once

// The bodies of reflection.hpp. See compiled.hpp.
