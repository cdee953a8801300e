#pragma once

// An inspector with a timeline, drawn with Dear ImGui 1.86 or later.

#include "imgui/inspector.hpp"
#include "imgui/options.hpp"
#include "reflection.hpp"
