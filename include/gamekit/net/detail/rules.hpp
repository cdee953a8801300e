#pragma once

#include "../../core/detail/vector.hpp"
#include "../../ecs/world.hpp"
#include "../../wire/wire_format.hpp"
#include "../limits.hpp"
#include "../tick.hpp"
#include "arithmetic.hpp"
#include "basics.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

namespace gamekit::net::detail {

template <class Reader, class Input>
concept InputReader = std::is_invocable_r_v<Input, Reader&> || std::is_invocable_r_v<Input, Reader&, std::uint32_t>;

/// What a player sends.
enum class Payload : std::uint8_t { Input, Order };

/// A Player, as bytes. No bytes stand for the default input.
struct EncodedPlayer {
    std::uint32_t seat = 0;
    bool joined = false;
    bool returned = false;
    bool left = false;
    ByteView input{};
    ByteView previous{};
    ByteView orders{}; // each after its size
    ByteView profile{};
};

/// The game's side of a session, with inputs and orders as bytes, so that the rest is compiled once for all games.
class Rules {
public:
    using Type = gamekit::detail::TypeDescription;

    Rules(const Rules&) = delete;
    Rules& operator=(const Rules&) = delete;
    virtual ~Rules() = default;

    /// 0 for the orders of a game that has none.
    [[nodiscard]] std::uint64_t fingerprint(Payload payload) const;
    /// As replays of format 1 have it.
    [[nodiscard]] std::uint64_t firstInputFingerprint() const;
    [[nodiscard]] const Type* typeOf(Payload payload) const noexcept {
        return payload == Payload::Input ? inputType_ : orderType_;
    }

    /// Throws if `fields` forgets a member of an input or an order.
    void requireWhole() const;

    /// The value, until the next call. Null if the bytes are malformed.
    [[nodiscard]] void* decode(Payload payload, ByteView bytes);
    /// Writes what `decode` gave last, or the default value if that no longer makes a valid payload.
    void encodeAgain(Payload payload, Bytes& bytes);

    void idleInput(Bytes& input);
    /// Turns a player's input into the guess for the tick after.
    void predictInput(Bytes& input);
    void readLocalInput(Bytes& input, std::uint32_t local);

    [[nodiscard]] virtual Arithmetic arithmetic() const = 0;
    virtual void step(std::uint64_t number, std::span<const EncodedPlayer> players, Cues& cues,
                      Guesswork& guesswork) = 0;

protected:
    /// Where a value comes from.
    enum class Source : std::uint8_t { Default, Decoded, Player, Prediction };

    Rules(const Type& inputType, const Type* orderType, bool predicts) noexcept
        : inputType_{&inputType}, orderType_{orderType}, predicts_{predicts} {}

    virtual void* read(WireReader& in, Payload payload) = 0;
    virtual void write(WireWriter& out, Payload payload, Source source, std::uint32_t local) = 0;

    static void unpack(ByteView bytes, Profile& profile);

private:
    void encodeInput(Bytes& input, Source source, std::uint32_t local = 0);

    const Type* inputType_;
    const Type* orderType_;
    bool predicts_;
};

template <class Input, class Order>
class RulesFor final : public Rules {
public:
    using Step = std::function<void(const Tick<Input, Order>&)>;
    using Predict = std::function<Input(const Input&)>;

    RulesFor(const char* operation, const World& world, Step stepFunction, Predict predict = {})
        : Rules{*gamekit::detail::describe<Input>(), orderType(), static_cast<bool>(predict)}, world_{&world},
          step_{std::move(stepFunction)}, predict_{std::move(predict)} {
        require(static_cast<bool>(step_), operation, "the step function is empty; pass something to call");
    }

    /// Borrows `reader` for the length of one update.
    template <class Reader>
    void readWith(Reader& reader) noexcept {
        reader_ = &reader;
        read_ = [](void* untyped, std::uint32_t local) -> Input { return (*static_cast<Reader*>(untyped))(local); };
    }

    [[nodiscard]] Bytes encodeOrder(const Order& order) const {
        Bytes bytes;
        WireWriter out{bytes};
        WireFormat::write(out, *world_, order);
        return bytes;
    }

    [[nodiscard]] Arithmetic arithmetic() const override { return probeArithmetic<Input>(); }

    void step(std::uint64_t number, std::span<const EncodedPlayer> players, Cues& cues, Guesswork& guesswork) override {
        for (std::size_t index = 0; index < players.size(); ++index) {
            const EncodedPlayer& encoded = players[index];
            Player<Input, Order>& player = players_[index];
            player.seat = encoded.seat;
            player.joined = encoded.joined;
            player.returned = encoded.returned;
            player.left = encoded.left;
            readInto(player.input, encoded.input);
            readInto(player.previous, encoded.previous);
            unpack(encoded.profile, player.profile);
            if constexpr (kHasOrders) {
                gamekit::detail::Vector<Order>& orders = orders_[index];
                orders.clear();
                for (WireReader in{encoded.orders}; in.left() != 0;) {
                    readInto(orders.push_back(Order{}), in.block());
                }
                player.orders = {orders.data(), orders.size()};
            }
        }
        step_({number, {players_.data(), players.size()}, cues, &guesswork});
    }

private:
    static constexpr bool kHasOrders = !std::same_as<Order, NoOrders>;

    static const Type* orderType() {
        if constexpr (kHasOrders) {
            return gamekit::detail::describe<Order>();
        } else {
            return nullptr;
        }
    }

    template <class T>
    void readInto(T& value, ByteView bytes) const {
        value = T{};
        if (WireReader in{bytes}; !bytes.empty()) {
            WireFormat::read(in, *world_, value);
        }
    }

    void* read(WireReader& in, [[maybe_unused]] Payload payload) override {
        if constexpr (kHasOrders) {
            if (payload == Payload::Order) {
                WireFormat::read(in, *world_, order_);
                return gamekit::detail::addressToWrite(order_);
            }
        }
        WireFormat::read(in, *world_, input_);
        return gamekit::detail::addressToWrite(input_);
    }

    void write(WireWriter& out, Payload payload, Source source, std::uint32_t local) override {
        if (payload == Payload::Order) {
            if constexpr (kHasOrders) {
                if (source == Source::Default) {
                    order_ = Order{};
                }
                WireFormat::write(out, *world_, order_);
            }
        } else if (source == Source::Decoded) {
            WireFormat::write(out, *world_, input_);
        } else {
            const Input input = source == Source::Default  ? Input{}
                                : source == Source::Player ? read_(reader_, local)
                                                           : predict_(input_);
            WireFormat::write(out, *world_, input);
        }
    }

    const World* world_;
    Step step_;
    Predict predict_;
    void* reader_ = nullptr;
    Input (*read_)(void*, std::uint32_t) = nullptr;
    std::array<Player<Input, Order>, kMaxPlayers> players_{};
    std::conditional_t<kHasOrders, gamekit::detail::Vector<Order>, NoOrders> orders_[kMaxPlayers]{};
    Input input_{}; // as last decoded
    Order order_{}; // likewise
};

} // namespace gamekit::net::detail

#ifndef GAMEKIT_COMPILED
#include "rules.ipp"
#endif
