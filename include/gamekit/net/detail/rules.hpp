#pragma once

#include "../../ecs/world.hpp"
#include "../../wire/wire_format.hpp"
#include "../tick.hpp"
#include "arithmetic.hpp"
#include "basics.hpp"
#include "protocol/frame.hpp"

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// The game's side of a session, with inputs as bytes, so that the rest is compiled once for every Input type.
class Rules {
public:
    Rules(const Rules&) = delete;
    Rules& operator=(const Rules&) = delete;
    virtual ~Rules() = default;

    [[nodiscard]] virtual std::uint64_t inputFingerprint() const = 0;
    [[nodiscard]] virtual Arithmetic arithmetic() const = 0;
    [[nodiscard]] virtual bool isInput(ByteView bytes) = 0;
    virtual void idleInput(Bytes& input) = 0;
    /// Turns a player's input into the guess for the tick after.
    virtual void predictInput(Bytes& input) = 0;
    virtual void readLocalInput(Bytes& input) = 0;
    virtual void step(std::uint64_t tick, const Frame& frame, Cues& cues) = 0;

protected:
    Rules() = default;
};

template <class Input>
class RulesFor final : public Rules {
public:
    using Step = std::function<void(const Tick<Input>&)>;
    using Predict = std::function<Input(const Input&)>;

    RulesFor(const char* operation, const World& world, Step stepFunction, Predict predict = {})
        : world_{&world}, step_{std::move(stepFunction)}, predict_{std::move(predict)} {
        require(static_cast<bool>(step_), operation, "the step function is empty; pass something to call");
        players_.reserve(kMaxPlayers);
    }

    /// Borrows `read` for the length of one update.
    template <class Read>
    void readWith(Read& read) noexcept {
        reader_ = &read;
        read_ = [](void* reader) -> Input { return (*static_cast<Read*>(reader))(); };
    }

    [[nodiscard]] std::uint64_t inputFingerprint() const override { return WireFormat::fingerprintOf<Input>(); }
    [[nodiscard]] Arithmetic arithmetic() const override { return probeArithmetic<Input>(); }
    [[nodiscard]] bool isInput(ByteView bytes) override { return decode(bytes, scratch_); }
    void idleInput(Bytes& input) override { encode(Input{}, input); }
    void readLocalInput(Bytes& input) override { encode(read_(reader_), input); }

    void predictInput(Bytes& input) override {
        if (predict_ && decode(input, scratch_)) {
            encode(predict_(scratch_), input);
        }
    }

    void step(std::uint64_t tick, const Frame& frame, Cues& cues) override {
        players_.clear();
        eachSeat(frame.present | frame.left, [&](std::uint32_t seat) {
            const auto among = [&](Seats seats) { return (seats & only(seat)) != 0; };
            players_.push_back({seat, Input{}, among(frame.joined), among(frame.returned), among(frame.left)});
            if (among(frame.present)) {
                decode(frame.inputs[seat], players_.back().input);
            }
        });
        step_({tick, players_, cues});
    }

private:
    bool decode(ByteView bytes, Input& input) const {
        WireReader in{bytes};
        WireFormat::read(in, *world_, input);
        return static_cast<bool>(in.finish());
    }

    void encode(const Input& input, Bytes& bytes) {
        bytes.clear();
        WireWriter out{bytes};
        WireFormat::write(out, *world_, input);
        if (bytes.size() > kMaxInputBytes) {
            fail<CapacityExceeded>({"Session::update"}, {"an input takes ", toText(bytes.size()),
                                                         " bytes; the most is ", toText(kMaxInputBytes)});
        }
        require(isInput(bytes), "Session::update", "an input can't be read back, as when its codec refuses it");
    }

    const World* world_;
    Step step_;
    Predict predict_;
    void* reader_ = nullptr;
    Input (*read_)(void*) = nullptr;
    std::vector<Player<Input>> players_;
    Input scratch_{};
};

} // namespace gamekit::net::detail
