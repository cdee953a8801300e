#pragma once

// A host and a guest whose every input is the number of its frame, so that a World shows how old the guest's keys are.

#include <gamekit/net.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

namespace net_test {

using namespace gamekit;

inline constexpr ContextKey<int> PRESSED_AT{"pressedAt"};

/// Says whether a side updates in a frame, which is counted from the start of a `play`.
using Pattern = std::function<bool(int)>;

/// Updates in every so many frames.
inline Pattern every(int frames) {
    return [frames](int frame) { return frame % frames == frames - 1; };
}

struct Duel {
    struct Side {
        Side(net::Transport& transport, net::Options options)
            : session{WireFormat{schema.add(PRESSED_AT)}, world, transport, std::move(options),
                      [this](const auto& tick) { world.setContext(PRESSED_AT, tick.players.back().input); }} {}

        Schema schema;
        World world;
        net::Session<int> session;
        net::Seconds owed{};
        double drawn = 0;
    };

    /// `pass` lets a frame's time pass on the network.
    Duel(net::Transport& hosts, net::Transport& guests, const net::Options& options, std::function<void()> pass)
        : host{hosts, options}, guest{guests, options}, passFrame{std::move(pass)} {}

    void play(int frames, const Pattern& hostUpdates = every(1), const Pattern& guestUpdates = every(1)) {
        for (int count = 0; count < frames; ++count, ++frame) {
            passFrame();
            update(host, hostUpdates(count));
            update(guest, guestUpdates(count));
        }
    }

    /// Plays on, and returns the most frames that a key of the guest's took to act, on its screen and on the host's.
    std::pair<int, int> worstLag(int frames) {
        std::pair worst{0, 0};
        for (; frames != 0; --frames) {
            play(1);
            worst.first = std::max(worst.first, frame - guest.world.getRequiredContext(PRESSED_AT));
            worst.second = std::max(worst.second, frame - host.world.getRequiredContext(PRESSED_AT));
        }
        return worst;
    }

    [[nodiscard]] std::string endReasons() const {
        return std::string{host.session.endReason()} + std::string{guest.session.endReason()};
    }

    Side host;
    Side guest;
    std::function<void()> passFrame;
    net::Seconds frameTime{1.0 / 60};
    net::Seconds longestReported{1e9}; // many games clamp their frame time
    int frame = 0;
    int framesDrawnBackwards = 0;

private:
    void update(Side& side, bool awake) {
        side.owed += frameTime;
        if (awake) {
            side.session.update(std::min(std::exchange(side.owed, {}), longestReported), [this] { return frame; });
            const double drawn = static_cast<double>(side.session.tick()) + double{side.session.alpha()};
            framesDrawnBackwards += drawn < side.drawn ? 1 : 0;
            side.drawn = drawn;
        }
    }
};

} // namespace net_test
