// Compiled with -falign-loops=64: this loop takes up to twice as long when it straddles a cache line.
#include "with_arrays.hpp"

namespace bench {

void moveAligned(Arrays& arrays) {
    arrays.each<Position, Velocity>(MOVE);
}

} // namespace bench
