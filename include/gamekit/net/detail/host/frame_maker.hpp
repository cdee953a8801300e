#pragma once

#include "../../limits.hpp"
#include "../basics.hpp"
#include "../players/input_chooser.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "seating.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace gamekit::net::detail {

/// Decides what each seat does in a tick, from what has arrived.
class FrameMaker {
public:
    FrameMaker(const Equipment& equipment, Seating& seating) noexcept
        : simulation_{&equipment.simulation}, seating_{&seating}, chooser_{equipment.simulation.rules},
          patience_{kLongestUpdate.count() * equipment.options.tickRate},
          orderBytesInATick_{kOrderBytesInASecond / equipment.options.tickRate} {}

    void decide(const Frame& before, Frame& frame) {
        frame.follow(before);
        seating_->changeSeats(frame);
        frame.predicted = 0;
        eachSeat(frame.present, [&](std::uint32_t seat) { decideInput(frame, seat); });
        decideOrders(frame);
    }

private:
    static constexpr std::size_t kOrderBurst = std::size_t{4} << 10;

    void decideInput(Frame& frame, std::uint32_t number) {
        Seating::Seat& seat = (*seating_)[number];
        Bytes& input = frame.inputs[number];
        const bool isLeaving = (seating_->leaving() & only(number)) != 0; // what has arrived is its next player's
        if (const TimedInput* real = isLeaving ? nullptr : seat.inputs.take(simulation_->tick(), chooser_)) {
            input = real->bytes;
            simulation_->witness.judge(real->claim, simulation_->tick(), Payload::Input, input);
            seat.missed = 0;
            return;
        }
        frame.predicted |= only(number);
        const bool joins = (frame.joined & only(number)) != 0;
        simulation_->stats.lateInputs += joins || (seating_->own() & only(number)) != 0 ? 0U : 1U;
        if (joins || static_cast<double>(++seat.missed) > patience_) {
            simulation_->rules.idleInput(input);
        } else {
            simulation_->rules.predictInput(input);
        }
    }

    /// Each seat gets an even share of the tick's bytes, and then of what the others have left.
    void decideOrders(Frame& frame) {
        const std::uint64_t tick = simulation_->tick();
        const auto isLeaving = [&](std::uint32_t seat) { return (seating_->leaving() & only(seat)) != 0; };
        credit_ = (std::min)(credit_ + orderBytesInATick_, (std::max)(kOrderBurst, orderBytesInATick_));
        for (Seats due = frame.present; credit_ != 0;) {
            eachSeat(due, [&](std::uint32_t seat) {
                due &= (*seating_)[seat].orders.isDue(tick, isLeaving(seat)) ? kAllSeats : ~only(seat);
            });
            if (due == 0) {
                break;
            }
            const std::size_t share = std::max<std::size_t>(credit_ / static_cast<std::size_t>(std::popcount(due)), 1);
            eachSeat(due, [&](std::uint32_t seat) {
                OrderStream& stream = frame.orders[seat];
                credit_ -= (*seating_)[seat].orders.pour(stream.bytes, (std::min)(share, credit_), tick,
                                                         isLeaving(seat), simulation_->witness);
                static_cast<void>(stream.split());
            });
        }
    }

    Simulation* simulation_;
    Seating* seating_;
    InputChooser chooser_;
    double patience_; // in ticks, before a silent player's keys are let go
    std::size_t orderBytesInATick_;
    std::size_t credit_ = kOrderBurst;
};

} // namespace gamekit::net::detail
