// Plays random sequences on the library and on a naive model of it.
//
//   GAMEKIT_MODEL_SEED         the first seed (default: 1); each sequence takes the next
//   GAMEKIT_MODEL_OPERATIONS   stop after the sequence that reaches this many operations (default: 12000)

#include "comparison.hpp"
#include "support/catch.hpp"

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#if defined(__SANITIZE_ADDRESS__)
#define GAMEKIT_MODEL_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GAMEKIT_MODEL_ASAN
#endif
#endif

#ifdef GAMEKIT_MODEL_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

namespace model_test {

using namespace model;

std::uint64_t currentSeed = 0;

std::uint64_t setting(const char* name, std::uint64_t fallback) {
    const char* const given = std::getenv(name);
    if (given == nullptr) {
        return fallback;
    }
    const std::string_view text{given};
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
        FAIL(name << " must be a whole number, not \"" << text << '"');
    }
    return number;
}

TEST_CASE("the library does what the model does") {
#ifdef GAMEKIT_MODEL_ASAN // which ends the program before Catch2 can print anything
    __sanitizer_set_death_callback([] { std::cerr << "GAMEKIT_MODEL_SEED=" << currentSeed << '\n'; });
#endif
    const std::uint64_t first = setting("GAMEKIT_MODEL_SEED", 1);
    const std::uint64_t wanted = setting("GAMEKIT_MODEL_OPERATIONS", 12000);
    std::uint64_t seed = first;
    std::uint64_t operations = 0;
    do {
        currentSeed = seed;
        const Sequence sequence = generate(seed);
        const Verdict verdict = compare(sequence);
        INFO("GAMEKIT_MODEL_SEED=" << seed);
        if (!verdict.difference.empty()) {
            FAIL(explain(sequence));
        }
        REQUIRE(verdict.steps == sequence.steps.size());
        operations += verdict.operations;
        ++seed;
    } while (operations < wanted);
    std::cout << operations << " operations, seeds " << first << " to " << seed - 1 << '\n';
}

TEST_CASE("shrinking keeps only the steps and reactions that a failure needs") {
    Sequence sequence = generate(1);
    sequence.steps[40].operation.value = 1000;
    sequence.steps[150].reactions.push_back({0, {Kind::Audit, 0, 0, 0, 0, 1001}});
    const Sequence shrunk = shrink(sequence, [](const Sequence& smaller) {
        const std::string text = describe(smaller);
        return text.find("value 1000") != std::string::npos && text.find("value 1001") != std::string::npos;
    });
    REQUIRE(shrunk.steps.size() == 2);
    CHECK(shrunk.steps[0].reactions.empty());
    CHECK(shrunk.steps[1].reactions.size() == 1);
}

} // namespace model_test
