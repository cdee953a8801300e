#include "small_game.hpp"

#include <gamekit/imgui.hpp>

#include <imgui.h>

#include <cstdint>

int main() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {1280, 720};
    ImGui::GetIO().Fonts->Build();

    gamekit::World world;
    const gamekit::Schema schema = setUp(world);
    gamekit::imgui::Inspector inspector{world, schema};
    inspector.tick([&](std::uint64_t) { moveAndPrint(world); });
    ImGui::NewFrame();
    inspector.draw();
    ImGui::Render();
    ImGui::DestroyContext();
}
