// Any file of a game. Only this header matters to the test, and it compiles in no time.
#include <gamekit/core/detail/build_mode.hpp>

#ifdef BODIES
#include <gamekit/core/detail/build_mode.ipp>
#elif defined(MAIN)
int other();

int main() {
    return other();
}
#else
int other() {
    return 0;
}
#endif
