#include "support/catch.hpp"

#include <gamekit/enet/detail/pulse_pieces.hpp>
#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <set>
#include <vector>

namespace net_transports_test {

using namespace gamekit::net;
using Kind = TransportEvent::Kind;

constexpr Link BAD{Seconds{0.2}, Seconds{0.05}, 0.2F, 0.1F};

struct Arrivals {
    void take(Transport& transport) {
        while (const auto event = transport.poll()) {
            kinds.push_back(event->kind);
            if (event->kind == Kind::Received) {
                (event->channel == Channel::Pulse ? pulses : log).push_back(static_cast<int>(event->bytes[0]));
            }
        }
    }

    bool operator==(const Arrivals&) const = default;

    std::vector<Kind> kinds;
    std::vector<int> pulses, log;
};

/// What a host gets of 250 numbers on each of two channels. The link is the network's, or an ImpairedTransport's.
Arrivals sendNumbers(std::uint64_t seed, bool impaired) {
    SimulatedNetwork network{seed};
    Transport& plain = network.connect(impaired ? Link{} : BAD);
    ImpairedTransport lagging{plain, BAD, seed};
    Transport& guest = impaired ? lagging : plain;
    Arrivals arrivals;
    for (int step = 0; step < 1000; ++step) {
        if (const auto number = static_cast<std::byte>(step); step < 250) {
            guest.send(0, Channel::Pulse, {&number, 1});
            guest.send(0, Channel::Log, {&number, 1});
        } else if (step == 250) {
            CHECK(guest.backlog(0) > 0);
            guest.disconnect(0);
        }
        guest.flush();
        arrivals.take(network.host());
        REQUIRE((step >= 10 || arrivals.pulses.empty()));
        network.advance(Seconds{0.01});
        lagging.advance(Seconds{0.01});
    }
    CHECK(guest.backlog(0) == 0);
    return arrivals;
}

TEST_CASE("a bad link loses, repeats and reorders pulses, and nothing else") {
    const bool impaired = GENERATE(false, true);
    const Arrivals arrivals = sendNumbers(1, impaired);
    std::vector<int> numbers(250);
    std::iota(numbers.begin(), numbers.end(), 0);
    CHECK(arrivals.log == numbers);
    CHECK(arrivals.kinds.front() == Kind::Connected);
    CHECK(arrivals.kinds.back() == Kind::Disconnected);

    const std::set<int> distinct{arrivals.pulses.begin(), arrivals.pulses.end()};
    CHECK(static_cast<double>(distinct.size()) == Approx(200).margin(20));
    CHECK(arrivals.pulses.size() > distinct.size());
    CHECK_FALSE(std::is_sorted(arrivals.pulses.begin(), arrivals.pulses.end()));

    CHECK(arrivals == sendNumbers(1, impaired));
    CHECK_FALSE(arrivals == sendNumbers(2, impaired));
}

TEST_CASE("what is sent over a cut link arrives soon after it is back") {
    SimulatedNetwork network;
    constexpr Link cut{.roundTrip = Seconds{0.1}, .loss = 1};
    Transport& guest = network.connect(cut);
    const std::byte number{7};
    guest.send(0, GENERATE(Channel::Log, Channel::Bulk), {&number, 1});
    Arrivals arrivals;
    network.advance(Seconds{GENERATE(0.5, 3600.0)});
    arrivals.take(network.host());
    CHECK(arrivals.kinds.empty());
    network.setLink(guest, {.roundTrip = cut.roundTrip});
    network.advance(2 * cut.roundTrip);
    arrivals.take(network.host());
    CHECK(arrivals.kinds == std::vector{Kind::Connected, Kind::Received});
}

TEST_CASE("a simulated link carries one window in each round trip, over both reliable channels") {
    const std::size_t size = GENERATE(std::size_t{1024}, kMaxMessageBytes);
    SimulatedNetwork network;
    Transport& guest = network.connect({.roundTrip = Seconds{0.25}});
    for (std::size_t count = 0; count < 20 * kMaxBytesInFlight / size; ++count) {
        guest.send(0, count % 2 == 0 ? Channel::Log : Channel::Bulk, std::vector<std::byte>(size));
    }
    Arrivals arrivals;
    for (int step = 0; step < 10 * 8; ++step) {
        network.advance(Seconds{0.25 / 8});
        arrivals.take(network.host());
    }
    CHECK(arrivals.log.size() * size == 10 * kMaxBytesInFlight);
    CHECK(guest.backlog(0) == 10 * kMaxBytesInFlight);
}

TEST_CASE("the pieces of long pulses are joined in any order, and a lost one costs only its own pulse") {
    using detail::Bytes;
    detail::PulsePieces sender;
    std::vector<Bytes> pulses;
    std::vector<Bytes> pieces;
    gamekit::math::Random random;
    for (const std::size_t size : {std::size_t{3000}, std::size_t{1301}, std::size_t{2600}, kMaxMessageBytes}) {
        Bytes& pulse = pulses.emplace_back(size);
        std::generate(pulse.begin(), pulse.end(), [&] { return static_cast<std::byte>(random.next()); });
        sender.split(pulse, [&](detail::ByteView piece) { pieces.emplace_back(piece.begin(), piece.end()); });
    }
    pieces.front().pop_back(); // malformed, and so lost
    pieces.push_back(pieces.back());
    std::reverse(pieces.begin(), pieces.end());

    detail::PulsePieces receiver;
    std::vector<Bytes> joined;
    for (const Bytes& piece : pieces) {
        if (const auto pulse = receiver.join(piece)) {
            joined.emplace(joined.begin(), pulse->begin(), pulse->end());
        }
    }
    pulses.erase(pulses.begin());
    CHECK((joined == pulses));
}

TEST_CASE("a link that is out of range is refused") {
    SimulatedNetwork network;
    Transport& guest = network.connect();
    const Link wrong = GENERATE(Link{.roundTrip = Seconds{-1}}, Link{.jitter = Seconds{std::nan("")}}, Link{.loss = 20},
                                Link{.duplicates = -1});
    CHECK_THROWS_AS(network.connect(wrong), gamekit::InvalidOperation);
    CHECK_THROWS_AS(network.setLink(guest, wrong), gamekit::InvalidOperation);
    CHECK_THROWS_AS(ImpairedTransport(guest, wrong), gamekit::InvalidOperation);
}

} // namespace net_transports_test
