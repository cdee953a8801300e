// Iteration while 1% of the entities are replaced between passes, so that no pass repeats the one before.
#include "harness/holes.hpp"
#include "harness/iteration_row.hpp"

#include <algorithm>

namespace bench {
namespace {

constexpr std::size_t PASSES = 16;

/// Only the passes are timed. Each meets another World, so the sample is their sum.
template <class Scene, class Library>
Digest iterateReplacing(Meter& meter, std::size_t size) {
    Library library;
    auto [ids, moves, matches] = Scene::populate(library, size);
    const auto pass = [&] { library.template each<Position, Velocity>(MOVE); };
    pass();
    Meter passes;
    std::size_t serial = size;
    std::vector<std::size_t> victims;
    for (std::size_t number = 0; number < PASSES; ++number) {
        // One from each hundred: a shuffle of all would push the World out of the caches.
        victims.clear();
        for (std::size_t first = 0; first + 100 <= ids.size(); first += 100) {
            victims.push_back(first + (scramble(serial + first) % 100));
            library.dispose(ids[victims.back()]);
        }
        std::reverse(victims.begin(), victims.end()); // so that an index seldom gets the same components back
        for (const std::size_t victim : victims) {
            Scene::spawn(library, ids[victim], serial++, moves[victim]);
        }
        passes.time(matches, pass);
    }
    meter.record(matches * PASSES, passes.seconds() * 1e9);
    return digestOf<Position, Velocity>(library);
}

template <class Scene>
Row replacingRow(std::string name) {
    return {std::move(name),
            {{"gamekit", iterateReplacing<Scene, Gamekit>}, {"entt-view", iterateReplacing<Scene, Entt>}}};
}

} // namespace

std::vector<Row> rows() {
    return {
        replacingRow<Thinned<0>>("replacing/fresh"),       replacingRow<Thinned<2>>("replacing/thinned-2"),
        replacingRow<Thinned<20>>("replacing/thinned-20"), replacingRow<Thinned<50>>("replacing/thinned-50"),
        replacingRow<PutLater<80>>("replacing/put-80"),    replacingRow<PutLater<50>>("replacing/put-50"),
        replacingRow<PutLater<10, 6>>("replacing/put-10"),
    };
}

} // namespace bench
