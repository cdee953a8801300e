#pragma once

// Gets a guest's inputs and orders to the host. Pulses repeat the latest of both, so that a loss seldom delays either.
// Channel::Log carries every order, and the inputs that the host says it lacks.

#include "../../../wire/wire_writer.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../players/input_queue.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "own_players.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace gamekit::net::detail {

class PlayerSender {
public:
    PlayerSender(Outbox& outbox, OwnPlayers& players) noexcept : outbox_{&outbox}, players_{&players} {}

    void hear(const Echo& echo, std::uint64_t hostTick) noexcept {
        received_ = (std::max)(received_, echo.lacks.value_or(hostTick - (std::min)(hostTick, kRepeatedInputs)));
        isLacking_ = isLacking_ || (echo.lacks && *echo.lacks >= received_);
    }

    /// Writes the `fresh` inputs into a pulse, and those of the two pulses before, or at least kRepeatedInputs.
    void writeLatest(WireWriter& out, std::uint64_t fresh) {
        const std::uint64_t count =
            (std::min)(fresh + (std::max)(kRepeatedInputs, freshBefore_[0] + freshBefore_[1]), mostInAMessage());
        freshBefore_ = fresh != 0 ? std::array{fresh, freshBefore_[0]} : freshBefore_;
        if (const InputQueue* inputs = anyInputs(); inputs != nullptr && inputs->end() != 0) {
            repeatedFrom_ = inputs->end() - (std::min)(count, inputs->end() - inputs->first());
            write(out, repeatedFrom_, inputs->end());
        }
    }

    /// Sends what the host lacks and the last pulse left out.
    void repair(PeerId host) {
        const InputQueue* const inputs = anyInputs();
        if (std::exchange(isLacking_, false) && inputs != nullptr) {
            for (repaired_ = (std::max)(repaired_, inputs->firstFrom(received_)); repaired_ < repeatedFrom_;) {
                const std::uint64_t end = (std::min)(repaired_ + mostInAMessage(), inputs->end());
                WireWriter out = outbox_->begin(Message::Inputs);
                write(out, std::exchange(repaired_, end), end);
                outbox_->send(host, Channel::Log);
            }
        }
        players_->forgetBefore(received_);
    }

    /// Sends the new orders, to be played in `tick`, and repeats the latest if they are small.
    void sendOrders(PeerId host, std::uint64_t tick) {
        repeatOrders(host, tick);
        WireWriter out = outbox_->begin(Message::Orders);
        const std::span<OwnPlayers::Own> players = players_->all();
        for (std::uint32_t local = 0; local < players.size(); ++local) {
            for (OrderBook& orders = *players[local].orders; orders.firstUnsent() != orders.end();) {
                if (out.size() > kBatchBytes) {
                    outbox_->send(host, Channel::Log);
                    out = outbox_->begin(Message::Orders);
                }
                const std::uint64_t number = orders.firstUnsent();
                SentOrder::write(out, local, number, orders.sendNext(tick));
            }
        }
        if (out.size() > 1) {
            outbox_->send(host, Channel::Log);
        }
    }

private:
    static constexpr std::size_t kBatchBytes = std::size_t{16} << 10;
    static constexpr std::size_t kMostRepeatedBytes = 1000;

    /// All players have inputs for the same ticks.
    [[nodiscard]] const InputQueue* anyInputs() const noexcept {
        return players_->all().empty() ? nullptr : &players_->all().front().inputs;
    }

    /// An input and its claim take less than twice kMaxInputBytes.
    [[nodiscard]] std::uint64_t mostInAMessage() const noexcept {
        return std::min<std::uint64_t>(kMostInputsInAPulse, (kMaxMessageBytes / (2 * kMaxInputBytes)) /
                                                                std::max<std::size_t>(players_->all().size(), 1));
    }

    void write(WireWriter& out, std::uint64_t from, std::uint64_t to) const {
        for (const OwnPlayers::Own& own : players_->all()) {
            if (&own != players_->all().data()) {
                out.number(kNextPlayer);
            }
            own.inputs.write(out, (std::max)(from, own.inputs.first()), to);
        }
    }

    void repeatOrders(PeerId host, std::uint64_t tick) const {
        WireWriter out = outbox_->begin(Message::Orders);
        const std::span<OwnPlayers::Own> players = players_->all();
        for (std::uint32_t local = 0; local < players.size(); ++local) {
            OrderBook& orders = *players[local].orders;
            std::uint64_t number = orders.firstUnsent();
            while (number > orders.firstUnplayed() && orders[number - 1].order.tick + kRepeatedInputs >= tick) {
                --number;
            }
            for (; number < orders.firstUnsent() && out.size() + orders[number].cost <= kMostRepeatedBytes; ++number) {
                SentOrder::write(out, local, number, orders[number].order);
            }
        }
        if (out.size() > 1) {
            outbox_->send(host, Channel::Pulse);
        }
    }

    Outbox* outbox_;
    OwnPlayers* players_;
    std::uint64_t received_ = 0; // the host has the inputs before this tick
    bool isLacking_ = false;
    std::uint64_t repaired_ = 0;     // the number of the first input that Channel::Log has not had
    std::uint64_t repeatedFrom_ = 0; // and of the first in the last pulse
    std::array<std::uint64_t, 2> freshBefore_{};
};

} // namespace gamekit::net::detail
