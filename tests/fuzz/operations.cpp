// The input chooses a sequence of operations, on which the library must do what the model does.

#include "model/comparison.hpp"
#include "require.hpp"

#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::size_t used = 0;
    const auto byte = [&] { return used < size ? unsigned{data[used++]} : 0U; };
    const model::Choose choose = [&](unsigned bound) {
        const unsigned high = bound > 256 ? byte() : 0;
        return ((high << 8) | byte()) % bound;
    };
    const model::Sequence sequence = model::generate(choose, 200, false, [&] { return used == size; });
    if (!model::compare(sequence).difference.empty()) {
        fuzz::require(false, "the library does what the model does", model::explain(sequence));
    }
    return 0;
}
