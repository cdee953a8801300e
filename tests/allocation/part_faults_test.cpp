#include "support/catch.hpp"
#include "trials.hpp"

#include <gamekit/json.hpp>

namespace part_faults_test {

using namespace faults;
using enum Promise;

void addCruiser(Scene& s) {
    s.pebble = s.definitions.instantiate(s.world, "cruiser");
}

void addDust(Scene& s) {
    s.pebble = s.definitions.instantiate(s.world, "dust");
}

TEST_CASE("a clone that fails at any step changes nothing") {
    failEveryStep({
        {"clone", [](Scene& s) { s.note(s.schema.clone(s.world, s.pebble)); }, Unchanged, addCruiser},
        {"clone plain data", [](Scene& s) { s.note(s.schema.clone(s.world, s.pebble)); }, Unchanged, addDust},
        {"clone into another World", [](Scene& s) { s.note(s.schema.clone(s.world, s.pebble, s.empty)); }, Unchanged,
         addCruiser},
    });
}

constexpr const char* PART = R"({"gamekit": 1, "version": 1, "entities": [
    {"parent": 1, "definition": "gun", "saveId": "a name that is too long to be stored inline", "active": false,
     "components": {"spare": {}, "mass": 1}},
    {"ref": 1, "definition": "hull", "saveId": "wreck", "components": {"cargo": {}}},
    {"saveId": "buoy", "components": {"rank": 2}}]})";

void loadPart(Scene& s) {
    const std::vector<EntityId> added = SaveFormat{s.schema, 1, s.definitions}.loadInto(s.world, PART);
    for (const EntityId id : added) {
        s.note(id);
    }
}

TEST_CASE("a part that fails to save or to load at any step changes nothing") {
    failEveryStep({
        {"loadInto", loadPart},
        {"save a part", [](Scene& s) { static_cast<void>(SaveFormat{s.schema, 1}.save(s.world, {&s.pebble, 1})); },
         Unchanged, addCruiser},
    });
}

} // namespace part_faults_test
