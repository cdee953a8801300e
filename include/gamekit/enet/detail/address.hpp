#pragma once

#include "../../core/file_result.hpp"
#include "../../net/detail/basics.hpp"

#include <enet/enet.h>

#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>

namespace gamekit::net::detail {

/// Reads `HOST:PORT`, and looks the name up.
inline FileResult resolve(std::string_view text, ENetAddress& address) {
    const std::size_t colon = text.rfind(':');
    const auto hasPort = [&] {
        const char* const end = text.data() + text.size();
        const std::from_chars_result parsed = std::from_chars(text.data() + colon + 1, end, address.port);
        return parsed.ec == std::errc{} && parsed.ptr == end;
    };
    if (colon == 0 || colon == std::string_view::npos || !hasPort()) {
        return FileResult{join({"\"", text, "\" is not HOST:PORT, such as 127.0.0.1:7777"})};
    }
    const std::string name{text.substr(0, colon)};
    const bool started = enet_initialize() == 0;
    const bool found = started && enet_address_set_host(&address, name.c_str()) == 0;
    if (started) {
        enet_deinitialize();
    }
    return FileResult{found ? "" : join({"no IPv4 address is known for \"", name, "\""})};
}

} // namespace gamekit::net::detail
