// A lamp on a desk in a room: lifecycle hooks, a context and a teardown queue, with no World.

#include <gamekit/gamekit.hpp>

#include <iostream>
#include <string>

using namespace gamekit;

namespace {

// A component needs no base class, and declares only the hooks that it wants.
struct Lamp {
    void onAttach(Entity& /*owner*/) { std::cout << "lamp attached\n"; }
    void onActivate(Entity& /*owner*/) { std::cout << "lamp on\n"; }
    void onDeactivate(Entity& /*owner*/) { std::cout << "lamp off\n"; }
    void onDispose(Entity& /*owner*/) { std::cout << "lamp disposed\n"; }
};

struct Theme {
    std::string name;
};

constexpr ComponentKey<Lamp> LAMP{"lamp"};
constexpr ContextKey<Theme> THEME{"theme"};

} // namespace

int main() {
    const EntityPtr room = makeEntity();
    room->setContext(THEME, Theme{"night"});
    room->activate();

    const EntityPtr desk = makeEntity();
    desk->addComponent(LAMP);
    desk->attach(room); // the room is active, so the lamp comes on too

    // The desk has no theme of its own and finds the room's.
    if (const Theme* theme = desk->getContext(THEME)) {
        std::cout << "desk sees theme " << theme->name << '\n';
    }

    EntityTeardownQueue queue;
    desk->disposeDeferred(queue);
    std::cout << "desk state: " << toString(desk->state()) << '\n';

    queue.flush();
    std::cout << "disposed: " << std::boolalpha << (desk->state() == EntityState::Disposed) << '\n';
}
