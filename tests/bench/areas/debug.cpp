// Iteration with this file compiled at -O0. NDEBUG stays defined, so EnTT runs without its assertions.
#include "harness/iteration_row.hpp"

namespace bench {
namespace {

Digest iterateDebugArrays(Meter& meter, std::size_t size) {
    Gamekit source;
    const std::size_t matches = Fresh::build(source, size);
    Arrays arrays = Arrays::packedFrom(source);
    return timeMoving(meter, arrays, matches);
}

} // namespace

std::vector<Row> rows() {
    return {
        {"debug/iterate",
         {{"gamekit", iterate<Fresh, Gamekit>}, {"arrays", iterateDebugArrays}, {"entt-view", iterate<Fresh, Entt>}},
         1}};
}

} // namespace bench
