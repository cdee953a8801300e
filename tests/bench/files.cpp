// Saves or loads one scene and prints the time that took and the process's peak memory. files.sh drives it, with a
// process for each figure, since the peak never falls.

#include <gamekit/json.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <utility>

using namespace gamekit;

struct Pair {
    float x = 0;
    float y = 0;
};

template <>
inline constexpr auto gamekit::fields<Pair> = std::tuple{field("x", &Pair::x), field("y", &Pair::y)};

namespace {

constexpr ComponentKey<Pair> POS{"pos"};
constexpr ComponentKey<Pair> VEL{"vel"};
constexpr ComponentKey<EntityId> TARGET{"target"};

void populate(World& world, std::size_t count, bool chained) {
    EntityId previous;
    for (std::size_t number = 0; number < count; ++number) {
        const float value = static_cast<float>(number) / 7;
        const EntityId id = world.spawn(with(POS, {value, -value}), with(VEL, {1, value}), with(TARGET, previous));
        if (chained && previous) {
            world.resolve(id)->reparent(*world.resolve(previous));
        }
        previous = id;
    }
}

double peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6; // Linux counts in KiB
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 5) {
        std::fputs("usage: files save|load flat|chain COUNT PATH\n", stderr);
        return 2;
    }
    const bool saving = std::string{argv[1]} == "save";
    const std::size_t count = std::stoul(argv[3]);
    World world;
    world.registerStore(POS);
    world.registerStore(VEL);
    world.registerStore(TARGET);
    Schema schema;
    schema.add(POS).add(VEL).add(TARGET);
    const SaveFormat format{schema, 1};
    if (saving) {
        populate(world, count, std::string{argv[2]} == "chain");
    }

    const auto start = std::chrono::steady_clock::now();
    const FileResult result = saving ? format.trySaveFile(world, argv[4]) : format.tryLoadFile(world, argv[4]);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (!result || world.memberCount() != count) {
        std::fprintf(stderr, "%s\n", result ? "the number of members is wrong" : result.message().c_str());
        return 1;
    }
    std::printf("%.2f s | %.0f MB\n", elapsed.count(), peakMegabytes());
}
