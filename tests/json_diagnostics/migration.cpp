// With JSON_DIAGNOSTICS, each value of a document knows its parent, and nlohmann/json's errors give the path.

#include <gamekit/json.hpp>

#include <nlohmann/json.hpp>

#include <cstdio>
#include <string>
#include <vector>

using namespace gamekit;

constexpr ComponentKey<std::vector<int>> CARGO{"cargo"};

int main() {
    Schema schema;
    schema.add(CARGO);
    World world;
    schema.registerStores(world);
    SaveFormat format{schema, 2};
    format.addMigration(1, [](nlohmann::json& save) {
        for (nlohmann::json& entity : save.at("entities")) {
            nlohmann::json& components = entity.at("components");
            components["cargo"] = {components.at("hold").at(1).get<int>()};
            components.erase("hold");
        }
    });
    const auto loadWith = [&](const std::string& hold) {
        return format.tryLoad(world, R"({"gamekit": 1, "version": 1, "entities": [{"components": {"hold": [1, 2]}},
            {"saveId": "last", "components": {"hold": )" +
                                         hold + "}}]}");
    };

    const bool migrated = loadWith("[3, 4, 5]") && world.getRequired(world.findBySaveId("last"), CARGO).at(0) == 4;
    const std::string message = loadWith("[3, null, 5]").message();
    std::puts(message.c_str());
    return migrated && message.find("/entities/1/components/hold/1") != std::string::npos ? 0 : 1;
}
