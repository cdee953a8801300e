// A file that includes the header, in a program whose other file imports the module.

#include <gamekit/ecs.hpp>

std::size_t countMembers(const gamekit::World& world) {
    return world.memberCount();
}
