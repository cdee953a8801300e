#pragma once

#include <imgui.h>

#include <cstddef>

namespace gamekit::imgui::detail {

/// What tells one Dear ImGui from another: its version, and the sizes that a branch or an imconfig.h changes.
template <int Version, std::size_t... Sizes>
struct DearImGui {};

using ThisDearImGui = DearImGui<IMGUI_VERSION_NUM, sizeof(ImGuiIO), sizeof(ImGuiStyle), sizeof(ImDrawVert),
                                sizeof(ImDrawIdx), sizeof(ImWchar), sizeof(ImTextureID)>;

/// Defined beside the inspector's bodies. If those saw another Dear ImGui, or none, the linker prints this name.
// NOLINTNEXTLINE(readability-identifier-naming)
void gamekit_must_be_compiled_with_the_same_imgui_h_as_this_file(ThisDearImGui) noexcept;

} // namespace gamekit::imgui::detail
