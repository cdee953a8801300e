#pragma once

#include "../core/event_scope.hpp"
#include "../ecs/world.hpp"
#include "../state/schema.hpp"
#include "../wire/wire_format.hpp"
#include "cues.hpp"
#include "detail/rules.hpp"
#include "detail/session/session_handle.hpp"
#include "handover.hpp"
#include "limits.hpp"
#include "notices.hpp"
#include "options.hpp"
#include "tick.hpp"
#include "transport.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace gamekit::net {

/// One machine's part in a match: the host's if the transport is a host's, and otherwise a guest's. It borrows the
/// World and the transport. While it runs, only the step function may change the simulation's state.
///
/// `Input` is what one player does in one tick. An `Order` is something that a player does once. Both must be
/// describable, and have a default value.
template <class Input, class Order = NoOrders>
class Session {
public:
    /// Runs one tick. The session then settles the World.
    using Step = std::function<void(const Tick<Input, Order>&)>;

    /// Guesses a player's input from that of the tick before. Without one, the input repeats.
    using Predict = std::function<Input(const Input&)>;

    /// A host's match starts from its World's present state, and a guest's World is overwritten when it is let in.
    /// Throws InvalidOperation for an option that is out of range, or a Schema that fails `audit`.
    Session(const WireFormat& wire, World& world, Transport& transport, Options options, Step step,
            Predict predict = {})
        : rules_{"Session", world, std::move(step), std::move(predict)},
          core_{wire, world, transport, std::move(options), rules_} {}

    /// Call it once a frame: it receives, rolls back, ticks, sends and delivers cues. For each tick it calls
    /// `readInput()`, or `readInput(local)` for each of this machine's players, from 0. An exception from the game's
    /// code ends the session, and passes through. After the end it leaves the World alone, and sees the last messages
    /// and comparisons through.
    template <detail::InputReader<Input> ReadInput>
    void update(Seconds elapsed, ReadInput&& readInput) {
        core_.requireReadable(std::invocable<ReadInput&, std::uint32_t>);
        auto read = [&]([[maybe_unused]] std::uint32_t local) -> Input {
            if constexpr (std::invocable<ReadInput&, std::uint32_t>) {
                return readInput(local);
            } else {
                return readInput();
            }
        };
        rules_.readWith(read);
        core_.update(elapsed);
    }

    /// The same for a machine with no player. A player's input would be the default value.
    void update(Seconds elapsed) {
        update(elapsed, [](std::uint32_t) { return Input{}; });
    }

    /// Has every peer play the order once, after this player's earlier ones. Throws CapacityExceeded, and the match
    /// goes on, past kMaxOrderBytes or kMaxWaitingOrderBytes. Throws InvalidOperation in a tick, and if there is no
    /// such player.
    void send(const Order& order, std::uint32_t local = 0)
        requires(!std::same_as<Order, NoOrders>)
    {
        core_.send(rules_.encodeOrder(order), local);
    }

    /// Like `send`, but returns the limit that the order would pass.
    FileResult trySend(const Order& order, std::uint32_t local = 0)
        requires(!std::same_as<Order, NoOrders>)
    {
        return core_.trySend(rules_.encodeOrder(order), local);
    }

    /// Keeps this peer in the match through a long load: call it at least once a second, on the thread that updates. It
    /// runs no tick and no listener, so a step, a hook or a listener may call it too.
    void keepAlive() { core_.keepAlive(); }

    /// Ends the session and tells the others why. If the host leaves, all sessions end. During an update, it takes
    /// effect when that ends.
    void leave(std::string_view reason = "it quit") { core_.leave(reason); }

    /// Ends the session if it is still running, and gives what Options::resume needs. Change no state before this.
    [[nodiscard]] Handover handover() { return core_.handover(); }

    /// True if the session ended because the host quit, crashed or could not be reached.
    [[nodiscard]] bool isHostGone() const noexcept { return core_.isHostGone(); }

    /// The host, and then each guest that is let in, oldest first, until the next update. Guests learn of changes
    /// within about two seconds.
    [[nodiscard]] std::span<const PeerStatus> peers() const noexcept { return core_.peers(); }

    /// On a host, the connection of the guest in this seat. Nothing if there is none, and always on a guest.
    [[nodiscard]] std::optional<PeerId> peerAt(std::uint32_t seatNumber) const noexcept {
        return core_.peerAt(seatNumber);
    }

    /// Turns a peer away in the next update, and tells it why. Throws InvalidOperation on a guest.
    void drop(PeerId peer, std::string_view reason) { core_.drop(peer, reason); }

    /// Writes a replay from one of the next few confirmed ticks on: append all that `sink` is given to one file. The
    /// session's end finishes the recording, and so does the next call, which may pass an empty sink. The destructor
    /// never calls the sink. Seeking replays at most about `keyframeInterval` ticks.
    void record(std::function<void(std::span<const std::byte>)> sink, std::uint64_t keyframeInterval = 600) {
        core_.record(std::move(sink), keyframeInterval);
    }

    /// Where the session stands.
    [[nodiscard]] SessionState state() const noexcept { return core_.state(); }

    /// Why it ended, such as the host's refusal. Empty until then.
    [[nodiscard]] std::string_view endReason() const noexcept { return core_.endReason(); }

    /// The seat of one of this machine's players. Nothing if there is no such player, or before the host has answered.
    [[nodiscard]] std::optional<std::uint32_t> seat(std::uint32_t local = 0) const noexcept {
        return core_.seat(local);
    }

    /// The World that it borrows.
    [[nodiscard]] World& world() const noexcept { return core_.world(); }

    /// The ticks in a second.
    [[nodiscard]] std::uint32_t tickRate() const noexcept { return core_.tickRate(); }

    /// The tick that runs next.
    [[nodiscard]] std::uint64_t tick() const noexcept { return core_.tick(); }

    /// The first tick that may still be rolled back.
    [[nodiscard]] std::uint64_t confirmedTick() const noexcept { return core_.confirmedTick(); }

    /// How much of the next tick's time has passed, from 0 to 1, for drawing between the last two. Until
    /// the end, `tick() + alpha()` never decreases.
    [[nodiscard]] float alpha() const noexcept { return core_.alpha(); }

    /// Figures for a HUD.
    [[nodiscard]] const Stats& stats() const noexcept { return core_.stats(); }

    /// Where to listen for cues.
    [[nodiscard]] Cues& cues() noexcept { return core_.cues(); }

    /// Publishes kCheckpoint, kDesync, kArrival and kDeparture, during `update` and `leave`.
    [[nodiscard]] EventScope& events() noexcept { return core_.events(); }

private:
    detail::RulesFor<Input, Order> rules_;
    detail::SessionHandle core_;
};

} // namespace gamekit::net
