#pragma once

#include "with_arrays.hpp"
#include "with_entt.hpp"
#include "with_gamekit.hpp"

#include <string>
#include <utility>

namespace bench {

/// A scene in which every entity matches. A scene's `build` returns how many do.
struct Fresh {
    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        return spawnMovers(library, size).size();
    }
};

/// Times moving the `matches` entities that have a position and a velocity.
template <class Library>
Digest timeMoving(Meter& meter, Library& library, std::size_t matches) {
    meter.timeRepeatedly(matches, [&] { library.template each<Position, Velocity>(MOVE); });
    return digestOf<Position, Velocity>(library);
}

/// A trial of one library on one scene.
template <class Scene, class Library>
Digest iterate(Meter& meter, std::size_t size) {
    Library library;
    const std::size_t matches = Scene::build(library, size);
    return timeMoving(meter, library, matches);
}

/// A trial of plain arrays that hold a scene's matching entities.
template <class Scene>
Digest iterateArrays(Meter& meter, std::size_t size) {
    Gamekit source;
    const std::size_t matches = Scene::build(source, size);
    Arrays arrays = Arrays::packedFrom(source);
    meter.timeRepeatedly(matches, [&] { moveAligned(arrays); });
    return digestOf<Position, Velocity>(arrays);
}

/// All four contenders on one scene.
template <class Scene>
Row iterationRow(std::string name) {
    return {std::move(name),
            {{"gamekit", iterate<Scene, Gamekit>},
             {"arrays", iterateArrays<Scene>},
             {"entt-group", iterate<Scene, EnttGroup>},
             {"entt-view", iterate<Scene, Entt>}}};
}

} // namespace bench
