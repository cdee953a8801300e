#pragma once

#include "../../ecs/world.hpp"
#include "../../wire/wire_format.hpp"
#include "../limits.hpp"
#include "../tick.hpp"
#include "arithmetic.hpp"
#include "basics.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

namespace gamekit::net::detail {

/// The game's side of a session, with inputs as bytes, so that the rest is compiled once for every Input type.
class Rules {
public:
    Rules(const Rules&) = delete;
    Rules& operator=(const Rules&) = delete;
    virtual ~Rules() = default;

    [[nodiscard]] std::uint64_t inputFingerprint() const;
    /// As replays of format 1 have it.
    [[nodiscard]] std::uint64_t firstInputFingerprint() const;
    [[nodiscard]] bool isInput(ByteView bytes);
    void idleInput(Bytes& input);
    /// Turns a player's input into the guess for the tick after.
    void predictInput(Bytes& input);
    void readLocalInput(Bytes& input);

    [[nodiscard]] virtual Arithmetic arithmetic() const = 0;
    virtual void step(const Tick<ByteView>& tick) = 0;

protected:
    /// Where an input comes from.
    enum class Source : std::uint8_t { Default, Player, Prediction };

    Rules(const gamekit::detail::TypeDescription& inputType, bool predicts) noexcept
        : inputType_{&inputType}, predicts_{predicts} {}

    /// Keeps what it reads, for a prediction to start from.
    virtual void read(WireReader& in) = 0;
    virtual void write(WireWriter& out, Source source) = 0;

private:
    void encode(Bytes& input, Source source);

    const gamekit::detail::TypeDescription* inputType_;
    bool predicts_;
};

template <class Input>
class RulesFor final : public Rules {
public:
    using Step = std::function<void(const Tick<Input>&)>;
    using Predict = std::function<Input(const Input&)>;

    RulesFor(const char* operation, const World& world, Step stepFunction, Predict predict = {})
        : Rules{*gamekit::detail::describe<Input>(), static_cast<bool>(predict)}, world_{&world},
          step_{std::move(stepFunction)}, predict_{std::move(predict)} {
        require(static_cast<bool>(step_), operation, "the step function is empty; pass something to call");
    }

    /// Borrows `reader` for the length of one update.
    template <class Reader>
    void readWith(Reader& reader) noexcept {
        reader_ = &reader;
        read_ = [](void* untyped) -> Input { return (*static_cast<Reader*>(untyped))(); };
    }

    [[nodiscard]] Arithmetic arithmetic() const override { return probeArithmetic<Input>(); }

    void step(const Tick<ByteView>& tick) override {
        std::size_t count = 0;
        for (const Player<ByteView>& encoded : tick.players) {
            Player<Input>& player = players_[count++];
            player = {encoded.seat, Input{}, encoded.joined, encoded.returned, encoded.left};
            if (!encoded.left) {
                WireReader in{encoded.input};
                WireFormat::read(in, *world_, player.input);
            }
        }
        step_({tick.number, {players_.data(), count}, tick.cues});
    }

private:
    void read(WireReader& in) override { WireFormat::read(in, *world_, scratch_); }

    void write(WireWriter& out, Source source) override {
        const Input input = source == Source::Default  ? Input{}
                            : source == Source::Player ? read_(reader_)
                                                       : predict_(scratch_);
        WireFormat::write(out, *world_, input);
    }

    const World* world_;
    Step step_;
    Predict predict_;
    void* reader_ = nullptr;
    Input (*read_)(void*) = nullptr;
    std::array<Player<Input>, kMaxPlayers> players_{};
    Input scratch_{};
};

} // namespace gamekit::net::detail

#ifndef GAMEKIT_COMPILED
#include "rules.ipp"
#endif
