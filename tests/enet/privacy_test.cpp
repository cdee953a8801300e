// What can be seen and changed between two transports on 127.0.0.1.

#include "../net/skirmish.hpp"
#include "relay.hpp"
#include "support/catch.hpp"

#include <gamekit/enet.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace enet_privacy_test {

using namespace skirmish;
using enet_test::Relay;
using net::Channel;
using net::detail::PrivateLine;
using enum PrivateLine::Outcome;

std::span<const std::byte> bytesOf(std::string_view text) {
    return std::as_bytes(std::span{text});
}

struct Pair {
    explicit Pair(std::string_view hostsCode = {}, std::string_view guestsCode = {}, net::Options guests = {})
        : relay{hostsCode, guestsCode} {
        host.start(relay.host, {});
        guest.start(relay.guest, std::move(guests));
    }

    void run(int frames) {
        for (; frames > 0; --frames) {
            relay.passFrame();
            host.update(FRAME);
            guest.update(FRAME);
        }
    }

    Relay relay;
    Machine host{{"the host's name"}, 0};
    Machine guest{{"the guest's name"}, 1};
};

TEST_CASE("no datagram shows anything that was said") {
    const std::string_view code = GENERATE("", "open sesame, twice");
    Pair pair{code, code, {.greeting = "a private greeting", .secret = "a private secret", .contact = ":7777"}};
    pair.host.game.world.spawn(with(UNIT, "a hidden unit"));
    Bytes seen;
    pair.relay.watch = [&](const Bytes& datagram, bool) { WireWriter{seen}.raw(datagram); };
    pair.guest.hands = [](const Person&) { return Pad{true, true, 1234.567F}; };
    pair.guest.order("a whispered order");
    pair.run(60);
    pair.guest.session->leave("a last word");
    pair.run(5);

    REQUIRE(pair.host.game.tallyOf("the guest's name").letters == 17);
    REQUIRE(pair.host.departures == Lines{"it left: a last word"});
    CHECK(pair.guest.session->peers()[1].contact == "127.0.0.1:7777");
    CHECK(seen.size() > 4000);
    const float stick = 1234.567F;
    for (const std::span<const std::byte> said :
         {bytesOf("private"), bytesOf("sesame"), bytesOf("hidden"), bytesOf("whisper"), bytesOf("'s name"),
          bytesOf("last word"), bytesOf("tallies"), std::as_bytes(std::span{&stick, std::size_t{1}})}) {
        CHECK(std::search(seen.begin(), seen.end(), said.begin(), said.end()) == seen.end());
    }
}

TEST_CASE("nobody connects without the host's join code, nor to a host without the guest's") {
    const auto [hostsCode, guestsCode] =
        GENERATE(std::pair{"right", "wrong"}, std::pair{"right", ""}, std::pair{"", "right"});
    Pair pair{hostsCode, guestsCode};
    pair.run(20);
    CHECK(pair.guest.endReason() == "the join code differs from the host's");
    CHECK(pair.host.session->stats().bytesReceived == 0);
    CHECK(pair.host.departures.empty());
}

/// Changes a datagram's last byte, and makes ENet's checksum right again.
void forge(Bytes& datagram, enet_uint32 connection) {
    const std::size_t place = (datagram[0] & std::byte{0x80}) != std::byte{0} ? 4 : 2; // after the time, if it has one
    datagram.back() ^= std::byte{1};
    std::memcpy(&datagram[place], &connection, sizeof connection);
    ENetBuffer buffer{};
    buffer.data = datagram.data();
    buffer.dataLength = datagram.size();
    const enet_uint32 checksum = enet_crc32(&buffer, 1);
    std::memcpy(&datagram[place], &checksum, sizeof checksum);
}

TEST_CASE("a changed pulse is lost, and a changed order ends the connection unplayed") {
    Pair pair;
    std::optional<enet_uint32> connection;
    std::size_t shortest = ~std::size_t{0};
    pair.relay.watch = [&](Bytes& datagram, bool isHosts) {
        if (!connection) {
            std::memcpy(&connection.emplace(), &datagram[8 + offsetof(ENetProtocolConnect, connectID)],
                        sizeof(enet_uint32));
        } else if (!isHosts && datagram.size() >= shortest) {
            forge(datagram, *connection);
        }
    };
    pair.run(40);
    pair.guest.hands = [](const Person&) { return Pad{false, false, 1}; };
    shortest = 40; // more than acknowledgements take
    pair.run(4);
    CHECK(pair.host.game.tallyOf("the guest's name").stick == 0);
    shortest = 1000;
    pair.run(10);
    CHECK(pair.host.game.tallyOf("the guest's name").stick == 1);

    pair.guest.order(std::string(2600, 'x'));
    pair.run(20);
    CHECK(pair.host.game.tallyOf("the guest's name").orders == 0);
    CHECK(pair.host.departures == Lines{"a message was forged or damaged on its way"});
    CHECK(pair.guest.endReason() == "a message was forged or damaged on its way");
}

/// Both ends of a connection, with no socket.
struct Ends {
    Ends() {
        REQUIRE(sodium_init() >= 0);
        hosts.isHost = true;
        host.emplace(hosts);
        guest.emplace(guests);
        std::vector<std::pair<Channel, Bytes>> answers;
        host->offer([&](Channel channel, std::span<const std::byte> offer) {
            REQUIRE(guest->receive(channel, offer, message, [&](Channel on, const Bytes& answer) {
                answers.emplace_back(on, answer);
            }) == Opened);
        });
        REQUIRE(give(*host, answers.at(1).first, answers.at(1).second) == Opened); // Bulk may overtake Log
        REQUIRE(give(*host, answers.at(0).first, answers.at(0).second) == Nothing);
    }

    static Bytes seal(PrivateLine& line, Channel channel, std::span<const std::byte> bytes = bytesOf("hello")) {
        const std::span<const std::byte> sealed = line.seal(channel, bytes).value();
        return {sealed.begin(), sealed.end()};
    }

    PrivateLine::Outcome give(PrivateLine& line, Channel channel, const Bytes& bytes) {
        return line.receive(channel, bytes, message, [](Channel, const Bytes&) {});
    }

    net::detail::Door hosts;
    net::detail::Door guests;
    std::optional<PrivateLine> host;
    std::optional<PrivateLine> guest;
    std::span<const std::byte> message;
};

TEST_CASE("a message opens once, unchanged, at the other end of its own connection and channel") {
    const Channel channel = GENERATE(Channel::Pulse, Channel::Log, Channel::Bulk);
    const PrivateLine::Outcome refused = channel == Channel::Pulse ? Nothing : Broken;
    Ends ends;
    Ends others;
    const Bytes sealed = Ends::seal(*ends.guest, channel);
    CHECK(sealed.size() == 5U + 16U + (channel == Channel::Pulse ? 1U : 0U));
    for (std::size_t bit = 0; bit < 8 * sealed.size(); ++bit) {
        Bytes changed = sealed;
        changed[bit / 8] ^= std::byte{1} << (bit % 8);
        REQUIRE(ends.give(*ends.host, channel, changed) == refused);
        REQUIRE(ends.give(*ends.host, channel,
                          {sealed.begin(), sealed.begin() + static_cast<std::ptrdiff_t>(bit / 8)}) == refused);
    }
    CHECK(ends.give(*ends.guest, channel, sealed) == refused);
    CHECK(others.give(*others.host, channel, sealed) == refused);
    CHECK(ends.give(*ends.host, channel == Channel::Log ? Channel::Bulk : Channel::Log, sealed) == Broken);
    REQUIRE(ends.give(*ends.host, channel, sealed) == Message);
    CHECK(std::ranges::equal(ends.message, bytesOf("hello")));
    CHECK(ends.give(*ends.host, channel, sealed) == refused);
}

TEST_CASE("pulses may overtake each other, and none opens twice") {
    Ends ends;
    std::vector<Bytes> pulses;
    while (pulses.size() < 700) {
        pulses.push_back(Ends::seal(*ends.host, Channel::Pulse));
    }
    std::vector<std::size_t> opened;
    for (const std::size_t number : {3U, 1U, 3U, 1U, 0U, 255U, 0U, 2U, 256U, 1U, 699U, 256U, 443U, 444U, 444U, 699U}) {
        if (ends.give(*ends.guest, Channel::Pulse, pulses[number]) == Message) {
            opened.push_back(number);
        }
    }
    CHECK(opened == std::vector<std::size_t>{3, 1, 0, 255, 2, 256, 699, 444});
}

TEST_CASE("nothing unpacks to more than a message") {
    Ends ends;
    Bytes noise(net::kMaxMessageBytes);
    randombytes_buf(noise.data(), noise.size());
    for (const Bytes& sent : {Bytes{}, noise, Bytes(net::kMaxMessageBytes), Bytes{}}) {
        REQUIRE(ends.give(*ends.guest, Channel::Bulk, Ends::seal(*ends.host, Channel::Bulk, sent)) == Message);
        CHECK(std::ranges::equal(ends.message, sent));
    }
    CHECK(ends.give(*ends.guest, Channel::Bulk,
                    Ends::seal(*ends.host, Channel::Bulk, Bytes(net::kMaxMessageBytes + 1))) == Broken);
}

TEST_CASE("a snapshot is compressed, and one that is too large is not unpacked") {
    const bool fits = GENERATE(false, true);
    Pair pair{"", "", {.maxSnapshotBytes = fits ? 3'000'000U : 100'000U}};
    pair.host.game.world.spawn(with(UNIT, std::string(2'000'000, 'x')));
    std::size_t bytes = 0;
    pair.relay.watch = [&](const Bytes& datagram, bool) { bytes += datagram.size(); };
    pair.run(25);
    CHECK(bytes < 50'000);
    CHECK(pair.guest.game.world.memberCount() == (fits ? 1 : 0));
    if (!fits) {
        CHECK_THAT(pair.guest.endReason(), ContainsSubstring("maxSnapshotBytes"));
        CHECK(pair.guest.session->stats().bytesReceived < 100'000);
    }
}

TEST_CASE("a rematch over ENet needs no new connection") {
    Relay relay;
    relay.loss = 0.1F;
    Machine host{{"host"}, 0};
    Machine guest{{"guest"}, 1};
    for (int match = 0; match < 3; ++match) {
        host.start(relay.host, {.waitFor = 2, .endTick = 30, .keepConnections = true});
        guest.start(relay.guest, {.keepConnections = true});
        guest.order(Build{});
        for (int frame = 0; frame < 2000 && !guest.hasEnded(); ++frame) {
            relay.passFrame();
            host.update(FRAME);
            guest.update(FRAME);
        }
        CHECK(guest.session->tick() == 30);
        CHECK(guest.game.checksum() == host.game.checksum());
    }
    CHECK(guest.game.world.memberCount() == 3);
}

} // namespace enet_privacy_test
