// The input is a definition file. It must be refused with nothing added, or each of its definitions must instantiate
// or be too large for the World. Reloading it then changes nothing, and reloading it with other numbers keeps the
// World sound.

#include "round_trip.hpp"

#include <cstddef>
#include <cstdint>

using namespace json_game;
using fuzz::require;

namespace {

constexpr RelationKey OPENS{"opens", OnTargetGone::Dispose};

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

void requireReferencesWithin(const World& world) {
    const auto rootOf = [&](EntityId id) {
        while (world.parentOf(id)) {
            id = world.parentOf(id);
        }
        return id;
    };
    const auto requireWithin = [&](EntityId holder, EntityId target) {
        require(!target || (world.isAlive(target) && rootOf(target) == rootOf(holder)),
                "a reference is null or stays within its instance", std::string{world.definitionOf(holder)});
    };
    world.query(AIM).each([&](EntityId id, const Aim& aim) {
        requireWithin(id, aim.target);
        requireWithin(id, world.targetOf(id, OPENS));
    });
    world.query(CARGO).each([&](EntityId id, const support::EveryKind& cargo) { requireWithin(id, cargo.target); });
}

void requireReloads(Game& game, Definitions& definitions, DefinitionFiles& files, std::string_view text) {
    const std::string before = game.save();
    const FileResult same = files.tryLoad(definitions, game.schema, {&game.world});
    require(same && game.save() == before, "reloading the same text changes nothing", same.message());

    files.addText(replaced(replaced(std::string{text}, "2", "7"), "null", "\".\""), "units.json");
    const FileResult changed = files.tryLoad(definitions, game.schema, {&game.world});
    require(changed || game.save() == before, "a refused reload changes nothing", changed.message());
    requireReferencesWithin(game.world);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    Game game;
    game.world.resize(64);
    game.schema.add(OPENS).registerStores(game.world);
    Definitions definitions;
    definitions.define("base").set(POS, Pos{1, 2});
    definitions.define("coded")
        .namedChild("door", "base")
        .refer("door", AIM, ".", &Aim::target)
        .relate("door", OPENS, ".");
    DefinitionFiles files;

    const FileResult result = files.addText(std::string{text}, "units.json").tryLoad(definitions, game.schema);
    require(result || result.message().find("units.json") != std::string::npos, "an error names the file",
            result.message());
    const EntityId base = definitions.instantiate(game.world, "base");
    require(game.world.memberCount() == 1 && game.world.signatureOf(base).count() == 1 &&
                game.world.getRequired(base, POS).y == 2,
            "a load leaves earlier definitions as they were");

    for (const std::string& name : namesIn(text)) {
        require(name == "base" || name == "coded" || definitions.contains(name) == static_cast<bool>(result),
                "a load adds all of its definitions or none", name);
        if (result) {
            instantiate(game.world, definitions, name);
        }
    }
    if (result) {
        Game other;
        game.schema.registerStores(other.world);
        fuzz::requireRoundTrip(SaveFormat{game.schema, 1, definitions}, game.world, other.world);
        requireReferencesWithin(game.world);
        requireReloads(game, definitions, files, text);
    }
    return 0;
}
