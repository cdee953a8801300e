#pragma once

// The bodies of imgui.hpp. See compiled.hpp.

#if defined(IMGUI_VERSION_NUM) && IMGUI_VERSION_NUM >= 18600 && !defined(IMGUI_DISABLE)
#include "imgui/inspector.ipp"
#endif
