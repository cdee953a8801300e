#pragma once

// A game of orders and presses, whose state is a tally of what each player was seen to do, and machines that play it.

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace skirmish {

using namespace gamekit;
using net::Seconds;
using net::SessionState;

struct Pad {
    bool jump = false;
    bool fire = false;
    float stick = 0;
};

struct Build {};

struct Sell {
    EntityId unit;
    std::string label; // that the sender saw on it
};

struct Order {
    std::uint32_t serial = 0; // among its player's
    std::variant<std::string, Build, Sell> what;
};

struct Tally {
    std::uint32_t orders = 0;
    std::uint32_t strayOrders = 0; // out of turn
    std::uint64_t letters = 0;
    std::uint32_t sold = 0;
    std::uint32_t presses = 0;
    std::uint32_t pressDigest = 0; // of their sequence
    float stick = 0;

    void press(std::uint32_t button) {
        ++presses;
        pressDigest = (pressDigest * 31) + button;
    }
};

} // namespace skirmish

template <>
inline constexpr auto gamekit::fields<skirmish::Pad> = [] {
    using T = skirmish::Pad;
    return std::tuple{field("jump", &T::jump), field("fire", &T::fire), field("stick", &T::stick)};
}();

template <>
inline constexpr auto gamekit::fields<skirmish::Sell> =
    std::tuple{field("unit", &skirmish::Sell::unit), field("label", &skirmish::Sell::label)};

template <>
inline constexpr auto gamekit::fields<skirmish::Order> =
    std::tuple{field("serial", &skirmish::Order::serial), field("what", &skirmish::Order::what)};

template <>
inline constexpr auto gamekit::fields<skirmish::Tally> = [] {
    using T = skirmish::Tally;
    return std::tuple{field("orders", &T::orders),   field("strayOrders", &T::strayOrders),
                      field("letters", &T::letters), field("sold", &T::sold),
                      field("presses", &T::presses), field("pressDigest", &T::pressDigest),
                      field("stick", &T::stick)};
}();

namespace skirmish {

using Session = net::Session<Pad, Order>;
using Tick = net::Tick<Pad, Order>;
using Lines = std::vector<std::string>;
using Bytes = std::vector<std::byte>;

inline constexpr ComponentKey<std::string> UNIT{"unit"};
inline constexpr ContextKey<std::map<std::uint32_t, std::string>> NAMES{"names"};
inline constexpr ContextKey<std::map<std::string, Tally>> TALLIES{"tallies"};
inline constexpr ContextKey<Lines> COMINGS{"comings"};
inline constexpr EventKey<EntityId> BUILT{"built"};
inline constexpr Seconds FRAME{1.0 / 60};

struct Game {
    Game() {
        schema.add(UNIT).add(NAMES).add(TALLIES).add(COMINGS).registerStores(world);
        world.setContext(NAMES, {});
        world.setContext(TALLIES, {});
        world.setContext(COMINGS, {});
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }
    [[nodiscard]] const Lines& comings() const { return world.getRequiredContext(COMINGS); }

    [[nodiscard]] Tally tallyOf(const std::string& name) const {
        const auto& tallies = world.getRequiredContext(TALLIES);
        return tallies.contains(name) ? tallies.at(name) : Tally{};
    }

    void step(const Tick& tick) {
        for (const auto& player : tick.players) {
            std::string& name = world.getRequiredContext(NAMES)[player.seat];
            if (player.joined) {
                name = player.profile.as<std::string>().value_or("nameless");
            }
            if (player.joined || player.left) {
                const char* const what = player.left ? " left " : player.returned ? " returned to " : " took ";
                world.getRequiredContext(COMINGS).push_back(name + what + std::to_string(player.seat));
            }
            Tally& tally = world.getRequiredContext(TALLIES)[name];
            tally.stick = player.input.stick;
            if (player.pressed(&Pad::jump)) {
                tally.press(1);
            }
            if (player.pressed(&Pad::fire)) {
                tally.press(2);
            }
            for (const Order& order : player.orders) {
                play(order, name, tally, tick.cues);
            }
        }
    }

    Schema schema;
    World world;
    int wrongUnits = 0; // in any run of any tick

private:
    void play(const Order& order, const std::string& name, Tally& tally, net::Cues& cues) {
        tally.strayOrders += order.serial != tally.orders++ ? 1U : 0U;
        if (const auto* text = std::get_if<std::string>(&order.what)) {
            tally.letters += text->size();
        } else if (const auto* sell = std::get_if<Sell>(&order.what); sell == nullptr) {
            cues.add(BUILT, world.spawn(with(UNIT, name + "/" + std::to_string(order.serial))));
        } else if (const std::string* label = world.get(sell->unit, UNIT)) {
            wrongUnits += *label != sell->label ? 1 : 0;
            ++tally.sold;
            world.disposeEntity(sell->unit);
        }
    }
};

struct Person {
    /// Taps, holds and lets go, and moves the stick all the time.
    Pad improvise(math::Random& random) const {
        return {pad.jump != random.chance(pad.jump ? 0.7F : 0.2F), pad.fire != random.chance(pad.fire ? 0.2F : 0.05F),
                pad.stick + 1};
    }

    Pad note(const Pad& next) {
        if (next.jump && !pad.jump) {
            did.press(1);
        }
        if (next.fire && !pad.fire) {
            did.press(2);
        }
        return pad = next;
    }

    std::string name;
    Pad pad{};
    Tally did{};
};

struct Machine {
    Machine(const Lines& names, std::uint64_t seed) : random{seed} {
        for (const std::string& name : names) {
            people.push_back({name});
        }
    }

    /// Replaces the session, if there is one.
    void start(net::Transport& link, net::Options options) {
        options.plays = !people.empty();
        options.localPlayers = std::max(static_cast<std::uint32_t>(people.size()), 1U);
        for (const Person& person : people) {
            options.profiles.emplace_back(person.name);
        }
        restart(link, std::move(options));
    }

    void restart(net::Transport& link, net::Options options) {
        transport = &link;
        session.emplace(WireFormat{game.schema}, game.world, link, std::move(options), [this](const Tick& tick) {
            game.step(tick);
            if (afterStep) {
                afterStep(tick);
            }
        });
        session->events().on(net::kDesync, [this](const net::DesyncReport&) { ++desyncs; });
        session->events().on(net::kDeparture,
                             [this](const net::Departure& gone) { departures.push_back(gone.reason); });
    }

    void record() {
        Bytes& file = recordings.emplace_back();
        session->record(
            [&file](std::span<const std::byte> bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); }, 50);
    }

    void order(std::variant<std::string, Build, Sell> what, std::uint32_t local = 0) {
        Tally& did = people[local].did;
        const std::size_t letters = what.index() == 0 ? std::get<0>(what).size() : 0;
        session->send({did.orders, std::move(what)}, local);
        ++did.orders;
        did.letters += letters;
    }

    /// Builds, talks, or sells a unit that it sees.
    void orderAtRandom(std::uint32_t local = 0) {
        Sell sell;
        game.world.query(UNIT).each([&](EntityId id, const std::string& label) {
            sell = !sell.unit || random.chance(0.5F) ? Sell{id, label} : sell;
        });
        if (sell.unit && random.chance(0.5F)) {
            order(sell, local);
        } else if (random.chance(0.7F)) {
            order(Build{}, local);
        } else {
            order(std::string(random.chance(0.05F) ? random.between(1000U, 9000U) : 5U, 'x'), local);
        }
    }

    void update(Seconds elapsed) {
        owed += elapsed;
        if (framesAsleep > 0) {
            --framesAsleep;
            return;
        }
        session->update(std::exchange(owed, {}), [this](std::uint32_t local) {
            Person& person = people[local];
            return person.note(hands ? hands(person) : Pad{});
        });
    }

    void mash() {
        hands = [this](const Person& person) { return person.improvise(random); };
    }

    [[nodiscard]] bool hasEnded() const { return session->state() == SessionState::Ended; }
    [[nodiscard]] std::string endReason() const { return std::string{session->endReason()}; }

    math::Random random;
    Game game;
    std::vector<Person> people;
    net::Transport* transport = nullptr;
    std::optional<Session> session;
    std::function<Pad(const Person&)> hands;
    std::function<void(const Tick&)> afterStep;
    int framesAsleep = 0;
    Seconds owed{};
    int desyncs = 0;
    Lines departures;
    std::list<Bytes> recordings;
};

inline constexpr int FOR_EVER = 1 << 30;

struct Party {
    explicit Party(net::Options options = {}, const Lines& names = {"host"}, std::uint64_t seed = 0)
        : random{seed}, host{&machines.emplace_back(names, random.next())} {
        host->start(networks.emplace_back(seed).host(), std::move(options));
    }

    [[nodiscard]] net::SimulatedNetwork& network() { return networks.back(); }

    Machine& join(const Lines& names, const net::Link& link = {Seconds{0.06}}, net::Options options = {}) {
        Machine& machine = machines.emplace_back(names, random.next());
        machine.start(network().connect(link), std::move(options));
        return machine;
    }

    /// Opens a new network, on which `heir` goes on with the match.
    void promote(Machine& heir, net::Options options = {}) {
        options.resume = heir.session->handover();
        heir.restart(networks.emplace_back(random.next()).host(), std::move(options));
        host = &heir;
    }

    void follow(Machine& guest, const net::Link& link = {Seconds{0.06}}, net::Options options = {}) {
        options.resume = guest.session->handover();
        guest.restart(network().connect(link), std::move(options));
    }

    void run(int frames) {
        for (; frames > 0; --frames) {
            for (net::SimulatedNetwork& each : networks) {
                each.advance(FRAME);
            }
            for (Machine& machine : machines) {
                machine.update(FRAME);
            }
        }
    }

    void finish() {
        host->session->leave();
        run(120);
    }

    math::Random random;
    std::list<net::SimulatedNetwork> networks;
    std::list<Machine> machines;
    Machine* host;
};

/// A recording, open.
struct Viewer {
    explicit Viewer(const Bytes& file) { replay.open(file); }

    Game game;
    net::Replay<Pad, Order> replay{WireFormat{game.schema}, game.world, [this](const Tick& tick) { game.step(tick); }};
};

} // namespace skirmish
