#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit::detail {

struct DefinitionData;

/// As std::less<>, whose header is slow to compile.
struct ByName {
    using is_transparent = void;
    bool operator()(std::string_view a, std::string_view b) const noexcept { return a < b; }
};

/// A library's definitions by name. It stands apart so that a game's files don't parse <map>.
struct DefinitionMap : std::map<std::string, std::shared_ptr<DefinitionData>, ByName> {};

} // namespace gamekit::detail
