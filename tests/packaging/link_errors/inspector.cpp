#include <gamekit/imgui.hpp>

int main() {
    gamekit::World world;
    const gamekit::Schema schema;
    const gamekit::imgui::Inspector inspector{world, schema};
}
