#pragma once

// Waves and enemies name other definitions in plain strings, which a load doesn't check. A misspelt one would end the
// game when its turn came.

#include "state.hpp"

#include <gamekit/json.hpp>

#include <set>
#include <string>
#include <vector>

namespace arena {

/// Lists the definitions that a World's members may go on to instantiate.
inline void appendNamedDefinitions(const World& world, std::vector<std::string>& names) {
    world.query(WAVE).each([&](const Wave& wave) { names.push_back(wave.next); });
    world.query(SQUADRON).each([&](const Squadron& squadron) { names.push_back(squadron.enemy); });
    world.query(ENEMY).each([&](const Enemy& enemy) {
        if (!enemy.drops.empty()) {
            names.push_back(enemy.drops);
        }
    });
}

/// Tries, in a World of its own, each definition of the file that a new game or the one in play can reach.
inline FileResult checkDefinitions(const std::string& path, const Schema& schema, const World& inPlay) {
    Definitions definitions;
    if (FileResult loaded = tryLoadDefinitionsFile(definitions, schema, path); !loaded) {
        return loaded;
    }
    std::vector<std::string> due{"player", "first wave"};
    appendNamedDefinitions(inPlay, due);
    std::set<std::string> tried;
    World trial;
    schema.registerStores(trial);
    while (!due.empty()) {
        const std::string name = due.back();
        due.pop_back();
        if (!definitions.contains(name)) {
            return FileResult{std::string{path}
                                  .append(": the game needs a definition named \"")
                                  .append(name)
                                  .append("\"; add it, or check the spelling")};
        }
        if (tried.insert(name).second) {
            const EntityId instance = definitions.instantiate(trial, name);
            appendNamedDefinitions(trial, due);
            trial.disposeEntity(instance);
        }
    }
    return {};
}

} // namespace arena
