#pragma once

#include <string>

namespace support {

/// The message of the `Expected` error that `call` throws, or "" if it throws nothing. Other errors pass through.
template <class Expected, class Call>
std::string messageOf(Call call) {
    try {
        call();
    } catch (const Expected& error) {
        return error.what();
    }
    return {};
}

} // namespace support
