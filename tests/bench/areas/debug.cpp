// Iteration with this file compiled at -O0. NDEBUG stays defined, so EnTT runs without its assertions.
#include "harness/iteration_row.hpp"

namespace bench {

std::vector<Row> rows() {
    return {
        {"debug/iterate",
         {{"gamekit", iterate<Fresh, Gamekit>}, {"arrays", iterateArrays<Fresh>}, {"entt-view", iterate<Fresh, Entt>}},
         1}};
}

} // namespace bench
