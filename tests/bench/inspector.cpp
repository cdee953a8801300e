// What a frame of the open inspector costs with ten thousand members and with a million. inspector.sh runs it.

#include <gamekit/imgui.hpp>
#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace {

using namespace gamekit;

struct Body {
    float x = 0;
    float y = 0;
};

} // namespace

template <>
inline constexpr auto gamekit::fields<Body> = std::tuple{field("x", &Body::x), field("y", &Body::y)};

namespace {

constexpr ComponentKey<Body> BODY{"body"};
constexpr ComponentKey<int> HP{"hp"};
constexpr RelationKey AIMS_AT{"aimsAt"};

enum class View { Running, Paused, Searching };

/// A World with holes and trees, in which a tenth of all members aim at the selected one.
struct Scene {
    explicit Scene(std::size_t members) {
        schema.add(BODY).add(HP).add(AIMS_AT).registerStores(world);
        hero = world.spawn(with(BODY, {}), with(HP, 100));
        std::vector<EntityId> doomed;
        for (std::size_t serial = 0; world.memberCount() - doomed.size() < members; ++serial) {
            const EntityId root = world.spawn(with(BODY, {}), with(HP, 3));
            if (serial % 7 == 0) {
                doomed.push_back(root);
            } else if (serial % 2 == 0) {
                world.reparent(world.spawn(with(BODY, {})), root);
            } else if (serial % 3 == 0) {
                world.relate(root, AIMS_AT, hero);
            }
        }
        for (const EntityId member : doomed) {
            world.disposeEntity(member);
        }
    }

    Schema schema;
    World world;
    EntityId hero;
};

void clickAt(ImVec2 point, bool down) {
#if IMGUI_VERSION_NUM < 18700
    ImGui::GetIO().MousePos = point;
    ImGui::GetIO().MouseDown[0] = down;
#else
    ImGui::GetIO().AddMousePosEvent(point.x, point.y);
    ImGui::GetIO().AddMouseButtonEvent(0, down);
#endif
}

/// The mean of 300 frames, which is long enough for a search to pass over all members, in microseconds.
double frameCost(Scene& scene, View view) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1280, 720};
    io.Fonts->Build();
    imgui::Inspector inspector{scene.world, scene.schema, {.historyBytes = std::size_t{256} << 20U}};
    const auto frame = [&] {
        ImGui::NewFrame();
        inspector.draw();
        ImGui::Render();
    };
    inspector.tick([&](std::uint64_t) { scene.world.query(BODY).each([](Body& body) { body.x += 1; }); });
    inspector.select(view == View::Paused ? EntityId{} : scene.hero);
    inspector.setPaused(view == View::Paused);
    for (int step = 0; step < 12; ++step) {
        if (view == View::Searching) {
            clickAt({1100, 58}, step == 5);
            io.AddInputCharactersUTF8(step == 8 ? "kraken" : "");
        }
        frame();
    }
    double cost = view == View::Searching && !io.WantTextInput ? -1 : 1e30; // the click missed the search box
    for (int round = 0; round < 5; ++round) {
        const auto start = std::chrono::steady_clock::now();
        for (int count = 0; count < 300; ++count) {
            frame();
        }
        cost = std::min(
            cost, std::chrono::duration<double, std::micro>{std::chrono::steady_clock::now() - start}.count() / 300);
    }
    ImGui::DestroyContext();
    return cost;
}

} // namespace

int main() {
    Scene few{10'000};
    Scene many{1'000'000};
    std::puts("| A frame of the open inspector | 10,000 members | 1,000,000 | Ratio (target: at most 2) "
              "|\n|---|--:|--:|--:|");
    for (const auto& [view, title] :
         {std::pair{View::Running, "a member is selected"}, std::pair{View::Paused, "paused, with all changes listed"},
          std::pair{View::Searching, "a search that finds nothing"}}) {
        const double base = frameCost(few, view);
        const double cost = frameCost(many, view);
        if (base < 0 || cost < 0) {
            std::puts("The search box has moved.");
            return 1;
        }
        std::printf("| %s | %.0f us | %.0f us | %.2f |\n", title, base, cost, cost / base);
    }
}
