#pragma once

// Catch2 2 can't skip, and CTest sees only whole programs. So a test case that needs something which a machine may lack
// has a tag like [needs-root], and each such tag is a CTest test of its own. A skip in any other case fails the run.

#include <iostream>
#include <string_view>

namespace support {

/// Use it as `SUCCEED(support::skip("why"))`, and return.
inline std::string_view skip(std::string_view reason) {
    std::cout << "skipped: " << reason << '\n';

    return reason;
}

} // namespace support
