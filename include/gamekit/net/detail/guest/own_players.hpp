#pragma once

// A guest's players: what they have done, how much of that the host has, and how much the log has played. The rest is
// predicted as the host will play it, so a press or an order that is late stays on the screen.

#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"
#include "../players/input_chooser.hpp"
#include "../players/input_queue.hpp"
#include "../players/order_book.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/messages.hpp"
#include "../protocol/roster.hpp"
#include "../session/role.hpp"
#include "sightings.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace gamekit::net::detail {

class OwnPlayers {
public:
    struct Own {
        std::uint32_t seat;
        OrderBook* orders;
        InputQueue inputs{};
        std::uint64_t nextInput = 0; // that the log has yet to play, for all that can be told
        std::uint64_t missed = 0;    // ticks in a row for which the host had no input
        std::uint64_t guessedInputs = 0;
        std::uint64_t guessedOrders = 0;
    };

    explicit OwnPlayers(const Equipment& equipment)
        : simulation_{&equipment.simulation}, chooser_{equipment.simulation.rules} {
        for (LocalPlayer& player : equipment.locals) {
            players_.push_back({*player.seat, &player.orders});
        }
    }

    [[nodiscard]] std::span<Own> all() noexcept { return players_; }

    /// Reads nothing while the host is owed very many inputs.
    void read(std::uint64_t tick, const Sightings& sightings, std::uint64_t confirmed) {
        if (std::any_of(players_.begin(), players_.end(),
                        [](const Own& own) { return own.inputs.end() - own.inputs.first() >= kMostKept; })) {
            return;
        }
        for (std::uint32_t local = 0; local < players_.size(); ++local) {
            TimedInput& input = players_[local].inputs.add(tick);
            simulation_->rules.readLocalInput(input.bytes, local);
            sightings.claim(Payload::Input, input.bytes, confirmed, input.claim);
        }
    }

    /// The host has every input before this tick.
    void forgetBefore(std::uint64_t tick) noexcept {
        for (Own& own : players_) {
            const std::uint64_t needed = own.nextInput - (std::min)(own.nextInput, InputChooser::kHindsight);
            own.inputs.forgetBefore((std::min)(needed, own.inputs.firstFrom(tick)));
        }
    }

    /// Takes each of the log's frames once. `reached` is the furthest that ticks have run.
    void confirm(std::uint64_t tick, const Frame& frame, const Roster& roster, std::uint64_t reached) {
        for (Own& own : players_) {
            if ((frame.present & only(own.seat)) != 0) {
                confirmInput(own, tick, frame);
            }
            OrderBook& orders = *own.orders;
            orders.notePlayed(roster.seats[own.seat].orders, tick);
            if (orders.firstUnplayed() != orders.firstUnsent()) {
                // Each new aim repeats the order's predicted cues, so the later it is, the longer the steps.
                OrderBook::Entry& next = orders[orders.firstUnplayed()];
                const std::uint64_t later = (std::min)(tick + 1 + (tick - next.order.tick), reached - 1);
                next.aim = next.aim <= tick ? (std::max)(later, tick + 1) : next.aim;
            }
        }
    }

    /// Call it before the first guess after the confirmed ticks.
    void startGuessing(std::uint64_t tick) noexcept {
        for (Own& own : players_) {
            own.guessedInputs =
                own.missed > kMostMissed ? (std::max)(own.nextInput, own.inputs.firstFrom(tick)) : own.nextInput;
            own.guessedOrders = own.orders->firstUnplayed();
        }
    }

    /// Returns the seats whose inputs it has set.
    Seats guess(std::uint64_t tick, Frame& frame) {
        Seats known = 0;
        for (Own& own : players_) {
            if ((frame.present & only(own.seat)) == 0) {
                continue;
            }
            own.guessedInputs = (std::max)(own.guessedInputs, own.inputs.first());
            if (const std::optional<std::uint64_t> number = chooser_.choose(own.inputs, own.guessedInputs, tick)) {
                frame.inputs[own.seat] = own.inputs[*number].bytes;
                simulation_->witness.judge(own.inputs[*number].claim, tick, Payload::Input, frame.inputs[own.seat]);
                own.guessedInputs = *number + 1;
                known |= only(own.seat);
            }
            guessOrders(own, tick, frame.orders[own.seat]);
        }
        return known;
    }

private:
    static constexpr std::uint64_t kMostKept = 2048;
    static constexpr std::uint64_t kMostMissed = 4; // after which a press is no longer expected at any moment

    /// The log doesn't say which input it played, so this goes by the bytes. A mistake costs only a rollback.
    void confirmInput(Own& own, std::uint64_t tick, const Frame& frame) const {
        const std::uint64_t due = own.inputs.firstFrom(tick + 1);
        if ((frame.predicted & only(own.seat)) != 0) {
            ++own.missed;
            simulation_->stats.lateInputs += due > own.inputs.first() && own.inputs[due - 1].tick == tick ? 1U : 0U;
            return;
        }
        own.missed = 0;
        const auto isPlayed = [&] { return own.inputs[own.nextInput].bytes == frame.inputs[own.seat]; };
        while (own.nextInput < due && !isPlayed()) {
            ++own.nextInput;
        }
        while (own.nextInput < due && isPlayed()) {
            ++own.nextInput;
        }
    }

    void guessOrders(Own& own, std::uint64_t tick, OrderStream& stream) {
        OrderBook& orders = *own.orders;
        stream.bytes.clear();
        stream.carried = 0;
        own.guessedOrders = (std::max)(own.guessedOrders, orders.firstUnplayed());
        for (; own.guessedOrders < orders.firstUnsent() && orders[own.guessedOrders].aim <= tick; ++own.guessedOrders) {
            const TimedOrder& order = orders[own.guessedOrders].order;
            judged_ = order.bytes;
            simulation_->witness.judge(order.claim, tick, Payload::Order, judged_);
            WireWriter{stream.bytes}.block(judged_);
        }
        static_cast<void>(stream.split());
    }

    Simulation* simulation_;
    InputChooser chooser_;
    std::vector<Own> players_;
    Bytes judged_;
};

} // namespace gamekit::net::detail
