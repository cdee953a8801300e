#include "skirmish.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/net/detail/protocol/passport.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace net_handover_test {

using namespace skirmish;
using support::messageOf;

constexpr Seconds TIMEOUT{1};

struct Table : Party {
    Table() : Party{{.players = 5, .spectators = 1, .secret = "host's", .timeout = TIMEOUT}} { run(60); }

    void crash() {
        host->framesAsleep = FOR_EVER;
        run(90);
    }

    [[nodiscard]] Lines comingsSince(std::ptrdiff_t count) const {
        return {host->game.comings().begin() + count, host->game.comings().end()};
    }

    Machine& first = *host;
    Machine& ann = join({"ann"}, {Seconds{0.06}}, {.secret = "ann's", .timeout = TIMEOUT});
    Machine& couch = join({"bo", "cy"}, {Seconds{0.06}}, {.timeout = TIMEOUT});
};

TEST_CASE("a guest takes over with the same ticks and seats, and only the old host leaves") {
    Table table;
    table.ann.hands = table.couch.hands = [](const Person&) { return Pad{true, false, 1}; };
    table.run(30);
    const bool crashes = GENERATE(false, true);
    table.ann.order(std::string(40'000, 'x')); // cut off in the middle
    table.run(15);
    table.couch.order(Build{}, 1);
    if (crashes) {
        table.crash();
    } else {
        table.finish();
    }
    REQUIRE(table.ann.session->isHostGone());
    table.ann.order("between two hosts");

    const bool annHosts = GENERATE(false, true);
    Machine& heir = annHosts ? table.ann : table.couch;
    Machine& other = annHosts ? table.couch : table.ann;
    const std::uint64_t tick = heir.session->confirmedTick();
    table.promote(heir);
    table.run(30);
    CHECK(heir.session->state() == SessionState::Waiting);
    CHECK(heir.session->tick() == tick);
    table.follow(other);
    table.run(120);
    CHECK(heir.session->tick() > tick + 100);
    table.finish();

    CHECK(table.ann.session->seat() == 1);
    CHECK(table.couch.session->seat(1) == 3);
    CHECK(table.comingsSince(4) == Lines{"host left 0"});
    CHECK(other.game.checksum() == heir.game.checksum());
    CHECK(other.game.tallyOf("ann").letters == table.ann.people[0].did.letters);
    CHECK(other.game.tallyOf("cy").orders == 1);
    CHECK(other.game.tallyOf("ann").presses + other.game.tallyOf("bo").presses == 2);
}

TEST_CASE("guests that have confirmed different ticks end up with one state, and each order once") {
    Table table;
    table.network().setLink(*table.ann.transport, {Seconds{0.06}, {}, 1});
    table.ann.order("never heard");
    table.first.order(Build{});
    table.run(15);
    table.couch.order(Build{});
    table.run(15);
    Sell sell;
    table.couch.game.world.query(UNIT).each(
        [&](EntityId id, const std::string& label) { sell = sell.unit ? sell : Sell{id, label}; });
    table.couch.order(sell); // the host's unit, whose id goes to bo's if ann takes over
    table.crash();
    REQUIRE(table.ann.session->tick() + 20 < table.couch.session->tick());

    const bool annHosts = GENERATE(false, true);
    table.promote(annHosts ? table.ann : table.couch);
    table.follow(annHosts ? table.couch : table.ann);
    table.run(60);
    table.finish();
    CHECK(table.ann.game.checksum() == table.couch.game.checksum());
    CHECK(table.ann.game.tallyOf("ann").orders == 1);
    CHECK(table.ann.game.tallyOf("bo").orders == 2);
    CHECK(table.ann.game.tallyOf("bo").sold == (annHosts ? 0 : 1));
    CHECK(table.ann.game.wrongUnits + table.couch.game.wrongUnits == 0);
}

TEST_CASE("secrets hold under each new host, and a guest that is slow to follow leaves and returns") {
    Table table;
    table.ann.session->leave();
    table.run(20);
    Machine& watcher = table.join({}, {}, {.timeout = TIMEOUT});
    table.run(20);
    table.crash();
    table.promote(watcher, {.timeout = TIMEOUT});
    table.run(90);
    table.follow(table.couch);
    table.run(30);
    watcher.session->leave();
    table.run(30);
    table.promote(table.couch);
    table.join({"stranger"});
    const Machine& tooMany = table.join({"another"}, {Seconds{0.1}}, {.secret = "a guess"});
    table.run(30);
    table.join({"ann again"}, {}, {.secret = "ann's"});
    table.run(20);
    table.first.framesAsleep = 0;
    table.follow(table.first);
    table.run(30);
    CHECK_THAT(tooMany.endReason(), ContainsSubstring("every seat is taken"));
    CHECK(table.comingsSince(4) == Lines{"ann left 1", "host left 0", "bo left 2", "cy left 3", "bo returned to 2",
                                         "cy returned to 3", "stranger took 4", "ann again returned to 1",
                                         "host returned to 0"});
}

TEST_CASE("spectators stay under a new host, as far behind") {
    Party party{{.spectators = 1, .spectatorDelay = Seconds{1}}};
    Machine& heir = party.join({"heir"});
    Machine& watcher = party.join({});
    party.run(120);
    party.finish();
    party.promote(heir);
    party.follow(watcher);
    party.run(120);
    CHECK(static_cast<double>(heir.session->tick() - watcher.session->tick()) == Approx(63).margin(3));
}

TEST_CASE("a handover outlasts a new host that never answers") {
    Table table;
    table.crash();
    table.networks.emplace_back();
    table.follow(table.ann, {}, {.timeout = TIMEOUT});
    table.ann.order("patience");
    table.run(90);
    REQUIRE(table.ann.session->isHostGone());
    table.promote(table.ann);
    table.follow(table.couch);
    table.run(60);
    CHECK(table.comingsSince(4) == Lines{"host left 0"});
    CHECK(table.couch.game.tallyOf("ann").orders == 1);
}

TEST_CASE("the host is not gone when the match is over, or when it drops a guest") {
    Party party{{.endTick = 60}};
    const Machine& stays = party.join({"stays"});
    const Machine& dropped = party.join({"dropped"});
    party.run(30);
    party.host->session->drop(*party.host->session->peerAt(2), "rude");
    party.run(90);
    for (const Machine* guest : {&stays, &dropped}) {
        CHECK(guest->hasEnded());
        CHECK_FALSE(guest->session->isHostGone());
    }
}

TEST_CASE("a peer with no sound state can't take over") {
    Table table;
    Machine& joining = table.join({"di"});
    table.ann.afterStep = [](const Tick&) { throw std::runtime_error{"a bug"}; };
    CHECK_THROWS(table.ann.update(3 * FRAME));
    for (Machine* machine : {&joining, &table.ann}) {
        CHECK_THAT(messageOf<InvalidOperation>([&] { table.promote(*machine); }),
                   ContainsSubstring("resume as a guest"));
    }
}

/// Keeps all that another transport receives.
struct Tap final : net::Transport {
    explicit Tap(net::Transport& transport) : inner{transport} {}

    [[nodiscard]] bool isHost() const override { return inner.isHost(); }
    [[nodiscard]] std::size_t backlog(net::PeerId peer) const override { return inner.backlog(peer); }
    void send(net::PeerId peer, net::Channel channel, std::span<const std::byte> bytes) override {
        inner.send(peer, channel, bytes);
    }
    void flush() override {}
    void disconnect(net::PeerId peer) override { inner.disconnect(peer); }

    [[nodiscard]] std::optional<net::TransportEvent> poll() override {
        const std::optional<net::TransportEvent> event = inner.poll();
        WireWriter{heard}.raw(event.value_or(net::TransportEvent{}).bytes);
        return event;
    }

    net::Transport& inner;
    Bytes heard;
};

bool contains(std::span<const std::byte> bytes, std::span<const std::byte> part) {
    return std::search(bytes.begin(), bytes.end(), part.begin(), part.end()) != bytes.end();
}

TEST_CASE("a guest gets nothing with which to pass for another, and no host gets a secret") {
    constexpr std::string_view secret = "ann's very own";
    const auto passport = net::detail::Passport::of(secret);
    net::SimulatedNetwork second;
    Tap asHost{second.host()};
    Party party;
    Machine& ann = party.join({"ann"}, {}, {.secret = std::string{secret}});
    Tap asGuest{party.network().connect()};
    Machine& bo = party.machines.emplace_back(Lines{"bo"}, 0);
    bo.start(asGuest, {});
    party.host->record();
    party.run(30);
    party.finish();
    bo.restart(asHost, {.resume = bo.session->handover()});
    ann.restart(second.connect(), {.resume = ann.session->handover()});
    party.run(30);

    CHECK(ann.session->seat() == 1);
    CHECK(contains(asGuest.heard, passport.keyFor(0)));
    CHECK_FALSE(contains(asGuest.heard, passport.proof));
    CHECK_FALSE(contains(party.host->recordings.front(), passport.keyFor(0)));
    for (const Tap* tap : {&asGuest, &asHost}) {
        CHECK_FALSE(contains(tap->heard, std::as_bytes(std::span{secret})));
    }
    ann.session.reset();
    bo.session.reset();
}

TEST_CASE("SHA-256 gives the standard's examples") {
    const auto digestOf = [](std::string_view text) {
        Bytes bytes;
        WireWriter{bytes}.raw(std::as_bytes(std::span{text}));
        std::string digits;
        for (const std::byte byte : net::detail::sha256(bytes)) {
            digits +=
                {"0123456789abcdef"[static_cast<int>(byte) / 16], "0123456789abcdef"[static_cast<int>(byte) % 16]};
        }
        return digits;
    };
    CHECK(digestOf("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    CHECK(digestOf("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
          "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
}

} // namespace net_handover_test
