#pragma once

// Left alone, glibc returns freed memory to the system by rules that adapt to earlier requests, so page faults would
// fall on whichever contender ran after a large one. Here the heap is one region that is faulted in beforehand and
// never shrinks, and its free chunks are merged before each trial. Other C libraries run with their defaults.

#include <cstddef>

namespace bench {

/// Makes the allocator keep freed memory, and faults in `bytes` of it.
void warmHeap(std::size_t bytes);

/// Merges the chunks that earlier trials freed, so that their order doesn't scatter the next trial's objects.
void settleHeap();

} // namespace bench
