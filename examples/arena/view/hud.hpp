#pragma once

#include "../game/events.hpp"
#include "canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace arena {

struct KeyHint {
    std::string_view key;
    std::string_view action;
};

/// The score, the gauges and passing messages. It never reads the World: events tell it all.
class Hud {
public:
    Hud(EventScope& game, const Status& status) : status_{status} {
        subscriptions_.listenTo(game, STATUS_CHANGED, [this](const Status& changed) { status_ = changed; });
        subscriptions_.listenTo(game, WAVE_BEGAN, [this](const std::string& title) {
            banner_ = {{ARENA_SIZE.x / 2, 130}, title, {5, WHITE, Align::Center}, 2.5F};
        });
        subscriptions_.listenTo(game, REWARDED, [this](const Reward& reward) {
            rewards_.push_back({reward.place, reward.text, {2, GOLD, Align::Center}, 0.9F});
        });
    }

    void notify(std::string text, Color color) {
        notice_ = {{ARENA_SIZE.x / 2, 560}, std::move(text), {2, color, Align::Center}, 2};
    }

    void update(float seconds) {
        banner_.secondsLeft -= seconds;
        notice_.secondsLeft -= seconds;
        for (Caption& reward : rewards_) {
            reward.secondsLeft -= seconds;
            reward.top.y -= 30 * seconds;
        }
        std::erase_if(rewards_, [](const Caption& reward) { return reward.secondsLeft <= 0; });
    }

    void draw(Canvas& canvas, std::span<const KeyHint> hints) const {
        for (const Caption& reward : rewards_) {
            reward.draw(canvas);
        }
        banner_.draw(canvas);
        notice_.draw(canvas);

        canvas.box({0, 0}, {ARENA_SIZE.x, 34}, NIGHT, 0.85F);
        canvas.text({14, 10}, "hull", {.color = GREY});
        for (int pip = 0; pip < std::min(status_.fullHp, 10); ++pip) {
            canvas.gauge({72 + (14 * static_cast<float>(pip)), 10}, {10, 14}, status_.hp > 2 ? CYAN : RED,
                         pip < status_.hp ? 1.0F : 0.0F);
        }
        canvas.text({ARENA_SIZE.x / 2, 7}, fmt::format("{:06}", status_.score), {3, WHITE, Align::Center});
        if (status_.overdriveTicks > 0) {
            const float seconds = static_cast<float>(status_.overdriveTicks) / TICKS_PER_SECOND;
            canvas.text({640, 10}, fmt::format("overdrive {:.1f}", seconds), {.color = GOLD});
        }
        canvas.text({ARENA_SIZE.x - 12, 10}, fmt::format("wave {}", status_.wave), {2, GREY, Align::Right});

        canvas.box({0, ARENA_SIZE.y - 26}, {ARENA_SIZE.x, 26}, NIGHT, 0.85F);
        float x = 14;
        for (const auto& [key, action] : hints) {
            canvas.text({x, ARENA_SIZE.y - 20}, key, {.color = CYAN});
            canvas.text({x + (12 * static_cast<float>(key.size())) + 8, ARENA_SIZE.y - 20}, action, {.color = GREY});
            x += (12 * static_cast<float>(key.size() + action.size())) + 38;
        }
    }

private:
    struct Caption {
        Vec top;
        std::string text;
        TextStyle style;
        float secondsLeft = 0;

        void draw(Canvas& canvas) const {
            if (secondsLeft > 0) {
                canvas.text(top, text, {style.scale, style.color, style.align, 2 * secondsLeft});
            }
        }
    };

    Status status_;
    Caption banner_;
    Caption notice_;
    std::vector<Caption> rewards_;
    EventScope subscriptions_; // ends them when the HUD goes
};

/// A named gauge in the top bar.
inline void drawMeter(Canvas& canvas, std::string_view name, float fullness) {
    canvas.text({222, 10}, name, {.color = GREY});
    canvas.gauge({304, 13}, {110, 8}, CYAN, fullness);
}

/// Dims the arena behind a message.
inline void drawCurtain(Canvas& canvas, std::string_view title, std::string_view hint) {
    canvas.box({}, ARENA_SIZE, NIGHT, 0.6F);
    canvas.text({ARENA_SIZE.x / 2, 270}, title, {7, WHITE, Align::Center});
    canvas.text({ARENA_SIZE.x / 2, 345}, hint, {2, CYAN, Align::Center});
}

inline void drawRewindTint(Canvas& canvas) {
    canvas.box({}, ARENA_SIZE, {60, 110, 255}, 0.14F);
    canvas.text({ARENA_SIZE.x / 2, 70}, "<< rewind", {4, CYAN, Align::Center});
}

} // namespace arena
