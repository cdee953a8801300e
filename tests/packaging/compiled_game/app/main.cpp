// Plays a little through the engine, and then makes a mistake there, which gamekit's bodies must report in this
// file's way.

#include "../engine/engine.hpp"

#include <cstdio>
#include <cstdlib>

#if !defined(GAMEKIT_COMPILED) || defined(WITHOUT_EXCEPTIONS) == defined(__cpp_exceptions)
#error "this file is not built as the test means it to be"
#endif

namespace {

constexpr gamekit::ComponentKey<int> GOLD{"gold"};

[[noreturn]] void report(const char* message) {
    std::printf("%.12s was refused\n", message);
    static_cast<void>(std::fflush(stdout));
    std::_Exit(EXIT_SUCCESS);
}

void play() {
    gamekit::World world;
    world.registerStore(GOLD);
    spawnWith(world, GOLD, 7);
    world.query(GOLD).each([&](int& gold) {
        std::printf("%d gold\n", gold);
        spawnWith(world, GOLD, 1);
    });
}

} // namespace

int main() {
#ifdef WITHOUT_EXCEPTIONS
    gamekit::setFatalHandler(report);
    play();
#else
    try {
        play();
    } catch (const gamekit::InvalidOperation& error) {
        report(error.what());
    }
#endif
    return EXIT_FAILURE;
}
