// What a frame of the open inspector costs with ten thousand members and up to a million. inspector.sh runs it.

#include <gamekit/imgui.hpp>
#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <optional>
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

enum class View { Running, Paused, Searching, Sorting };

/// A World with holes and trees, in which a tenth of all members aim at the selected one.
struct Scene {
    explicit Scene(std::size_t members) {
        schema.add(BODY).add(HP).add(AIMS_AT).registerStores(world);
        hero = world.spawn(with(BODY, {}), with(HP, 100));
        std::vector<EntityId> doomed;
        for (std::size_t serial = 0; world.memberCount() - doomed.size() < members; ++serial) {
            const EntityId root = world.spawn(with(BODY, {static_cast<float>(serial * 7919 % 10'007), 0}), with(HP, 3));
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

/// Microseconds of processor time.
struct Cost {
    double mean = 1e30;
    double worst = 1e30;
};

/// The best of five rounds, each long enough for a search to pass over all members and sort them.
std::optional<Cost> frameCost(Scene& scene, View view) {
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
    const bool searches = view == View::Searching || view == View::Sorting;
    bool missed = false;
    for (int step = 0; step < 20; ++step) {
        if (searches) {
            clickAt({1200, step < 13 ? 58.0F : 82.0F}, step == 5 || (step == 16 && view == View::Sorting));
            io.AddInputCharactersUTF8(step != 8 ? "" : view == View::Sorting ? "body.x > 0" : "kraken");
            missed = missed || (step == 12 && !io.WantTextInput);
        }
        frame();
    }
    const int frames = view == View::Sorting ? 1200 : 300;
    Cost best;
    for (int round = 0; round < 5; ++round) {
        Cost cost{0, 0};
        for (int count = 0; count < frames; ++count) {
            const std::clock_t start = std::clock();
            frame();
            const double time = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            cost = {cost.mean + (time / frames), std::max(cost.worst, time)};
        }
        best = {std::min(best.mean, cost.mean), std::min(best.worst, cost.worst)};
    }
    ImGui::DestroyContext();
    return missed ? std::nullopt : std::optional{best};
}

} // namespace

int main() {
    Scene scenes[] = {Scene{10'000}, Scene{100'000}, Scene{1'000'000}};
    std::puts("| A frame, mean and worst | 10,000 members | 100,000 | 1,000,000 |\n|---|--:|--:|--:|");
    for (const auto& [view, title] :
         {std::pair{View::Running, "a member is selected"}, std::pair{View::Paused, "paused, with all changes listed"},
          std::pair{View::Searching, "a word that finds nothing"},
          std::pair{View::Sorting, "a comparison that most meet, sorted"}}) {
        std::printf("| %s |", title);
        for (Scene& scene : scenes) {
            const std::optional<Cost> cost = frameCost(scene, view);
            if (!cost) {
                std::puts("The search box has moved.");
                return 1;
            }
            std::printf(" %.0f, %.0f us |", cost->mean, cost->worst);
        }
        std::puts("");
    }
}
