#pragma once

// The bodies of net.hpp. See compiled.hpp.
