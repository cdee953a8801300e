// The input is a definition file. It must be refused with nothing added, or each of its definitions must instantiate
// or be too large for the World.

#include "round_trip.hpp"

#include <cstddef>
#include <cstdint>

using namespace json_game;
using fuzz::require;

namespace {

/// The names that a text defines. Empty if it is not JSON.
std::vector<std::string> namesIn(std::string_view text) {
    const auto file = nlohmann::json::parse(text, nullptr, false, true);
    std::vector<std::string> names;
    if (file.is_object() && file.contains("definitions") && file["definitions"].is_object()) {
        for (const auto& entry : file["definitions"].items()) {
            names.push_back(entry.key());
        }
    }
    return names;
}

void instantiate(World& world, const Definitions& definitions, const std::string& name) {
    const std::size_t before = world.memberCount();
    try {
        const EntityId id = definitions.instantiate(world, name);
        require(world.definitionOf(id) == name, "an instance knows its definition", name);
    } catch (const CapacityExceeded&) {
        require(world.memberCount() == before, "a refused instance leaves no members", name);
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    Game game;
    game.world.resize(64);
    Definitions definitions;
    definitions.define("base").set(POS, Pos{1, 2});

    const FileResult result = tryLoadDefinitions(definitions, game.schema, text, "units.json");
    require(result || result.message().find("units.json") != std::string::npos, "an error names the file",
            result.message());
    const EntityId base = definitions.instantiate(game.world, "base");
    require(game.world.memberCount() == 1 && game.world.signatureOf(base).count() == 1 &&
                game.world.getRequired(base, POS).y == 2,
            "a load leaves earlier definitions as they were");

    for (const std::string& name : namesIn(text)) {
        require(name == "base" || definitions.contains(name) == static_cast<bool>(result),
                "a load adds all of its definitions or none", name);
        if (result) {
            instantiate(game.world, definitions, name);
        }
    }
    if (result) {
        fuzz::requireRoundTrip(SaveFormat{game.schema, 1, definitions}, game.world);
    }
    return 0;
}
