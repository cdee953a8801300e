#pragma once

#include "../../values/detail/value_text.hpp"

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace gamekit::detail {

/// A user's label, in quotes and escaped unless it is a plain name, so that it can't pass for the text around it.
inline std::string labelText(std::string_view label) {
    return isPlainName(label) ? std::string{label} : fmt::format("{:?}", label);
}

} // namespace gamekit::detail
