#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace fuzz {

/// Aborts, which libFuzzer reports as a finding, unless the property holds.
inline void require(bool holds, std::string_view property, std::string_view detail = {}) {
    if (!holds) {
        std::cerr << "broken: " << property << '\n' << detail << '\n';
        std::abort();
    }
}

} // namespace fuzz
