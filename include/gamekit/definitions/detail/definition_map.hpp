#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace gamekit::detail {

struct DefinitionData;

/// A library's definitions by name. It stands apart so that a game's files don't parse <map>.
struct DefinitionMap : std::map<std::string, std::shared_ptr<DefinitionData>, std::less<>> {};

} // namespace gamekit::detail
