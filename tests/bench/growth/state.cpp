// Snapshots, save ids, definitions and files.

#include "game.hpp"

#include <gamekit/fmt.hpp>
#include <gamekit/json.hpp>
#include <gamekit/wire.hpp>

namespace growth {

void stepsOnState(Game& game) {
    Snapshot first;
    Snapshot second;
    step("capture", [&] { game.schema.capture(game.world, first); });
    step("checksum", [&] { use(game.schema.checksum(game.world)); });
    step("restore, unchanged", [&] { game.schema.restore(game.world, first); });
    game.schema.capture(game.world, second);
    step("diff", [&] { require(!diff(first, second), "the snapshots are equal"); });
    step("formatStores", [&] { use(formatStores(game.world)); });
    World other;
    game.schema.registerStores(other);
    step("restore into another World", [&] { game.schema.restore(other, first); });
    const WireFormat wire{game.schema};
    std::vector<std::byte> bytes;
    step("encode", [&] { bytes = wire.encode(first); });
    step("decode", [&] { wire.decode(bytes, second); });
    SaveFormat format{game.schema, 1};
    format.setMaxBytes(std::size_t{1} << 30);
    std::string text;
    step("save", [&] { text = format.save(game.world); });
    step("load", [&] { format.load(other, text); });
    require(other.memberCount() == game.world.memberCount(), "all members are loaded");
}

void stepsOnCopies(Game& game, EntityId root) {
    Game other;
    step("clone", [&] { game.schema.clone(game.world, root, other.world); });
    SaveFormat format{game.schema, 1};
    format.setMaxBytes(std::size_t{1} << 30);
    std::string part;
    step("save a part", [&] { part = format.save(game.world, std::vector{root}); });
    step("loadInto", [&] { format.loadInto(other.world, part); });
}

namespace {

void snapshots(std::size_t n) {
    Game game;
    World& world = game.world;
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    for (std::size_t i = 0; i < n; ++i) {
        world.put(ids[i], TARGET, ids[n - 1 - i]);
        world.put(ids[i], NAME, nameOf(i));
    }
    stepsOnState(game);
    step("formatTree", [&] { use(formatTree(world)); });
    each("formatValues", n, [&](std::size_t i) { use(formatValues(world, ids[i], game.schema)); });
    const SaveFormat format{game.schema, 1};
    each("clone, and save and loadInto, one member", n, [&](std::size_t i) {
        world.disposeEntity(game.schema.clone(world, ids[i]));
        world.disposeEntity(format.loadInto(world, format.save(world, std::vector{ids[i]})).front());
    });
    ChangeTracker tracker{world, NAME};
    each("ChangeTracker::poll", 2,
         [&](std::size_t) { tracker.poll([](EntityId id, const std::string*, const std::string*) { use(id); }); });
    step("audit", [&] { use(game.schema.audit(world)); });
    Snapshot snapshot;
    game.schema.capture(world, snapshot);
    world.onAdded(HP, [](EntityId, int&) {});
    world.onRemoved(HP, [](EntityId, int&) {});
    for (std::size_t i = 0; i < n / 2; ++i) {
        world.disposeEntity(ids[i]);
        use(world.resolve(game.spawn()));
    }
    step("restore, with half replaced and observed", [&] { game.schema.restore(world, snapshot); });
    SyncTest test{game.schema, world, 2, [&](std::uint64_t) { game.spawn(); }};
    each("SyncTest::step", 3, [&](std::size_t) { require(!test.step(), "there is no desync"); });
}

/// Each step handles a few members, however many the World has.
void parts(std::size_t n) {
    Game game;
    World& world = game.world;
    const SaveFormat format{game.schema, 1};
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    for (std::size_t i = 0; i < n; ++i) {
        world.put(ids[i], TARGET, ids[n - 1 - i]);
        world.setSaveId(ids[i], nameOf(i));
    }
    each("clone each", n, [&](std::size_t i) { game.schema.clone(world, ids[i]); });
    std::vector<std::string> texts(n / 10);
    each("save a tenth, one by one", n / 10, [&](std::size_t i) { texts[i] = format.save(world, {&ids[i], 1}); });
    each("dispose and loadInto each of those", n / 10, [&](std::size_t i) {
        world.disposeEntity(ids[i]);
        format.loadInto(world, texts[i]);
    });
    for (std::size_t i = n / 10; i + 1 < n; ++i) {
        world.reparent(ids[i + 1], ids[i]);
    }
    EntityId copy;
    step("clone a chain", [&] { copy = game.schema.clone(world, ids[n / 10]); });
    const std::vector<EntityId> deepestFirst(ids.rbegin(), ids.rend() - static_cast<std::ptrdiff_t>(n / 10));
    step("save a chain, given each member", [&] { use(format.save(world, deepestFirst)); });
    const std::string chain = format.save(world, {&copy, 1});
    step("loadInto a chain", [&] { format.loadInto(world, chain); });
}

void rollbacks(std::size_t n) {
    Game game;
    Snapshot snapshot;
    const SaveFormat format{game.schema, 1};
    game.world.setSaveId(game.spawn(), "hero");
    churn("capture, spawn, restore", n, [&](std::size_t i) {
        game.schema.capture(game.world, snapshot);
        game.world.setSaveId(game.world.createEntity(), nameOf(i));
        game.schema.restore(game.world, snapshot);
    });
    churn("save, load", n, [&](std::size_t) { format.load(game.world, format.save(game.world)); });
}

void saveIds(std::size_t n) {
    Game game;
    World& world = game.world;
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    each("setSaveId", n, [&](std::size_t i) { world.setSaveId(ids[i], nameOf(i)); });
    each("findBySaveId, saveIdOf", n, [&](std::size_t i) { use(world.saveIdOf(world.findBySaveId(nameOf(i)))); });
    each("one name for one member after another", n, [&](std::size_t) {
        const EntityId id = game.spawn();
        world.setSaveId(id, "ball");
        world.disposeEntity(id);
    });
    each("one name after another for one member", n, [&](std::size_t i) { world.setSaveId(ids[0], nameOf(n + i)); });
    stepsOnState(game);
}

void definitions(std::size_t n) {
    Game game;
    World& world = game.world;
    Definitions all;
    each("define", n, [&](std::size_t i) { all.define(nameOf(i)).set(HP, 1).dress([](Entity&) {}); });
    each("instantiate each", n, [&](std::size_t i) { all.instantiate(world, nameOf(i)); });
    step("deferInstantiate each, and flush", [&] {
        for (std::size_t i = 0; i < n; ++i) {
            all.deferInstantiate(world, nameOf(i), with(MARK, 1));
        }
        world.flush();
    });
    each("edit, then instantiate", n, [&](std::size_t i) {
        all.edit(nameOf(i)).set(HP, 2);
        use(all.tryInstantiate(world, nameOf(i)));
    });
    Snapshot snapshot;
    game.schema.capture(world, snapshot);
    Game other;
    step("restore and dress", [&] { game.schema.restore(other.world, snapshot); });
    Game level;
    churn("new definitions for each instance", n, [&](std::size_t) {
        Definitions own;
        own.define("orc").set(HP, 1).dress([](Entity&) {});
        level.world.disposeEntity(own.instantiate(level.world, "orc"));
    });
}

void nestedDefinitions(std::size_t n) {
    Game game;
    Definitions all;
    all.define("wide");
    std::string text = R"({"definitions": {"base0": {"components": {"hp": 1}}, "link0": {})";
    for (std::size_t i = 1; i < n; ++i) {
        const std::string own = std::to_string(i);
        const std::string last = std::to_string(i - 1);
        text +=
            fmt::format(R"(, "base{0}": {{"extends": "base{1}"}}, "link{0}": {{"children": ["link{1}"]}})", own, last);
        all.edit("wide").child("base0");
    }
    text += "}}";
    step("loadDefinitions", [&] { loadDefinitions(all, game.schema, text); });
    const std::string last = std::to_string(n - 1);
    step("instantiate the end of a chain of bases", [&] { all.instantiate(game.world, "base" + last); });
    each("instantiate each link of it", n,
         [&](std::size_t i) { all.instantiate(game.world, "base" + std::to_string(i)); });
    step("instantiate a chain of children", [&] { all.instantiate(game.world, "link" + last); });
    step("instantiate a parent of many", [&] { all.instantiate(game.world, "wide"); });
    step("deferInstantiate both, and flush", [&] {
        all.deferInstantiate(game.world, "link" + last);
        all.deferInstantiate(game.world, "wide");
        game.world.flush();
    });
    step("drop the definitions", [&] { all = {}; });
}

void reloadedDefinitions(std::size_t n) {
    const auto fileWith = [n](int hp) {
        std::string kinds;
        std::string children = R"({"name": "0", "definition": "door"})";
        std::string changes = R"({"name": "0", "remove": true})";
        for (std::size_t i = 1; i < n; ++i) {
            kinds += fmt::format(R"("{}": {{"extends": "door", "components": {{"mark": {}}}}}, )", nameOf(i), hp);
            children +=
                fmt::format(R"(, {{"name": "{}", "definition": "door", "components": {{"target": "{}"}}}})", i, i - 1);
            changes += fmt::format(R"(, {{"name": "{}", "components": {{"mark": {}}}}})", i, hp);
        }
        return fmt::format(
            R"({{"definitions": {{{} "door": {{"components": {{"hp": {}}}}}, "level": {{"children": [{}]}},
                              "variant": {{"extends": "level", "children": [{}]}}}}}})",
            kinds, hp, children, changes);
    };
    Game game;
    Definitions all;
    DefinitionFiles files;
    files.addText(fileWith(1), "level.json");
    step("load named children, references and overrides", [&] { files.load(all, game.schema); });
    step("instantiate them", [&] { all.instantiate(game.world, "variant"); });
    game.world.disposeEntity(*game.world.childrenOf(all.instantiate(game.world, "level")).begin());
    for (std::size_t i = 1; i < n; ++i) {
        all.edit(nameOf(i)).set(NAME, "edited");
        all.instantiate(game.world, nameOf(i));
    }
    files.addText(fileWith(2), "level.json");
    step("reload, with live instances", [&] { files.load(all, game.schema, {&game.world}); });
}

} // namespace

std::vector<Scene> stateScenes() {
    return {{"snapshots", 100'000, snapshots},
            {"clones and parts", 50'000, parts},
            {"rollbacks", 10'000, rollbacks},
            {"save ids", 50'000, saveIds},
            {"definitions", 20'000, definitions},
            {"nested definitions", 100'000, nestedDefinitions},
            {"reloaded definitions", 20'000, reloadedDefinitions}};
}

} // namespace growth
