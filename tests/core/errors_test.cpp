#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/core/detail/fail.hpp>

#include <stdexcept>

namespace errors_test {

using namespace gamekit;

constexpr ComponentKey<int> HEALTH{"health"};

TEMPLATE_TEST_CASE("every error is an Error that names operation, key, entity and cause", "", DuplicateRegistration,
                   MissingRegistration, StaleHandle, InvalidOperation, BatchConflict, CapacityExceeded, LoadError) {
    const EntityId id = detail::IdBits::make(12, (3U << detail::kTagBits) | 1U);
    const auto call = [&] { detail::fail<TestType>({"World::put", &HEALTH, id}, "cause; remedy"); };
    CHECK(support::messageOf<TestType>(call) == "World::put(\"health\") on entity 12v3: cause; remedy");
    CHECK_THROWS_AS(call(), Error);
    CHECK_THROWS_AS(call(), std::runtime_error);
}

TEST_CASE("a message leaves out the key and the entity when there are none") {
    CHECK(support::messageOf<Error>([] { detail::fail<LoadError>({"load"}, "cause"); }) == "load: cause");
}

TEST_CASE("a message is valid UTF-8 and whole, whatever goes into it") {
    using namespace std::string_view_literals;
    static constexpr ComponentKey<int> LATIN{"h\xF6he"};
    const auto messageWith = [](std::string_view cause) {
        return support::messageOf<Error>([&] { detail::fail<LoadError>({"get", &LATIN}, {cause}); });
    };
    CHECK(messageWith("a\0b"sv) == "get(\"h?he\"): a?b");
    CHECK(messageWith("\xC3\xB6 \xE8\x88\xB9 \xF0\x9F\x9A\x80").ends_with(": \xC3\xB6 \xE8\x88\xB9 \xF0\x9F\x9A\x80"));
    // Cut short, too long a form, a surrogate, and past the last character.
    CHECK(messageWith("\xE8\x88 \xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80").ends_with(": ?? ?? ??? ????"));
}

TEST_CASE("text is cut between characters") {
    const std::string_view text = "a\xC3\xB6\xF0\x9F\x9A\x80z";
    const std::size_t sizes[] = {0, 1, 1, 3, 3, 3, 3, 7, 8, 8};
    for (std::size_t limit = 0; limit < std::size(sizes); ++limit) {
        CHECK(detail::startOf(text, limit).size() == sizes[limit]);
    }
}

} // namespace errors_test
