#pragma once

#include "game.hpp"

#include <string>

namespace json_studio {

using namespace json_game;

/// A definition file with these definitions.
inline std::string fileOf(const std::string& all) {
    return R"({"definitions": {)" + all + "}}";
}

struct Studio : Game {
    /// Loads or reloads one text among the files, and returns the refusal.
    std::string write(const std::string& all, const std::string& source = "units.json") {
        return files.addText(fileOf(all), source).tryLoad(definitions, schema).message();
    }

    /// The same, for a text that must load.
    void accept(const std::string& all, const std::string& source = "units.json") {
        files.addText(fileOf(all), source).load(definitions, schema);
    }

    EntityId make(const char* name) { return definitions.instantiate(world, name); }

    /// The hulls of a member and all below it: "ship:80(gun:5 gun:6)".
    std::string hulls(EntityId top) {
        std::string below;
        for (const EntityId child : childrenOf(top)) {
            below += (below.empty() ? "" : " ") + hulls(child);
        }
        const Hull* const hull = world.get(top, HULL);
        return (hull != nullptr ? hull->name + ":" + std::to_string(hull->hp) : "-") +
               (below.empty() ? "" : "(" + below + ")");
    }

    Definitions definitions;
    DefinitionFiles files;
};

} // namespace json_studio
