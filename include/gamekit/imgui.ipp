#pragma once

// The bodies of imgui.hpp. See compiled.hpp.

#ifdef IMGUI_VERSION
#include "imgui/inspector.ipp"
#endif
