#include "heap.hpp"

#include "harness.hpp"

#include <cstdlib>
#include <cstring>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

void touchAndFree(std::size_t bytes) {
    void* memory = std::malloc(bytes);
    if (memory != nullptr) {
        std::memset(memory, 1, bytes);
    }
    require(memory != nullptr, "there is too little memory for these sizes; choose smaller ones");
    benchmark::DoNotOptimize(memory);
    std::free(memory);
}

} // namespace

void warmHeap(std::size_t bytes) {
#ifdef __GLIBC__
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
    touchAndFree(bytes);
}

void settleHeap() {
    // Freeing 64 KiB or more is what makes glibc merge its lists of small chunks.
    touchAndFree(std::size_t{128} * 1024);
}

} // namespace bench
