// Built here, not taken from the Catch2 package, so that it matches the standard library under test.

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_FAST_COMPILE
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "skip.hpp"

int main(int argc, char** argv) {
    // Catch2 2 returns the number of failures, which could be the code for a skip.
    return Catch::Session{}.run(argc, argv) != 0 ? 1 : support::hasSkipped ? support::SKIPPED : 0;
}
