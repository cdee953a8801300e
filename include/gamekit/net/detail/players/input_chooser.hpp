#pragma once

// A late input is still played, so those after it are late too until some are skipped. Inputs are skipped whole, which
// keeps a click with the place that it was aimed at. One is kept if any of its fields
//   - leaves zero, or is the zero between two presses; or
//   - is not what the game would have predicted, unless it has been so for several inputs in a row, as a stick is.
// Neither holds for a field that roams from one new value to the next, as no button does.

#include "../../../values/detail/encoded.hpp"
#include "../../../wire/detail/value_encoder.hpp"
#include "../basics.hpp"
#include "../rules.hpp"
#include "claim.hpp"
#include "input_queue.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

class InputChooser {
public:
    /// How many inputs before the next it looks at.
    static constexpr std::uint64_t kHindsight = 9;

    explicit InputChooser(Rules& rules) noexcept : rules_{&rules} {}

    /// The input to play in `tick`, given that those before `next` are done with. Nothing if none is due.
    [[nodiscard]] std::optional<std::uint64_t> choose(const InputQueue& inputs, std::uint64_t next,
                                                      std::uint64_t tick) {
        const std::uint64_t end = inputs.firstFrom(tick + 1);
        if (end <= next + 1) {
            return end > next ? std::optional{next} : std::nullopt;
        }
        next = (std::max)(next, end - (std::min)(end, kMostBehind));
        std::uint64_t number = (std::max)(inputs.first(), next - (std::min)(next, kHindsight));
        rules_->idleInput(idle_);
        study(idle_, current_);
        habits_.assign(current_.actual.size(), {});
        for (; number < next; ++number) {
            moveTo(inputs[number].bytes);
        }
        played_ = current_;
        for (; number + 1 < end; ++number) {
            moveTo(inputs[number].bytes);
            split(inputs[number + 1].bytes, following_);
            if (matters(end - number > kFarBehind ? kRoamsFarBehind : kRoams)) {
                break;
            }
        }
        return number;
    }

private:
    static constexpr std::uint64_t kMostBehind = 1024;
    static constexpr std::uint64_t kStickRun =
        2; // surprises in a row, after which a float or a signed number is a stick
    static constexpr std::uint64_t kOtherRun = kHindsight - 1; // and anything else, such as bits for buttons

    static constexpr int kRoams = 6; // new values among the last eight
    static constexpr int kRoamsFarBehind = 3;
    static constexpr std::uint64_t kFarBehind = 8;

    struct Field {
        std::uint64_t digest;
        bool isZero;
        bool isAxis;
    };
    using Fields = std::vector<Field>;

    /// What one field has done lately.
    struct Habit {
        std::uint64_t surprises = 0; // inputs in a row that were not as predicted
        std::uint8_t news = 0;       // a bit for each input that went from a value other than zero to a new one
        std::array<std::uint64_t, 8> recent{};
    };

    struct Study {
        Fields actual;
        Fields predicted; // for the tick after
    };

    void moveTo(const Bytes& input) {
        std::swap(before_, current_);
        study(input, current_);
        for (std::size_t field = 0; field < habits_.size(); ++field) {
            const Field& now = current_.actual[field];
            Habit& habit = habits_[field];
            habit.surprises = now.digest == before_.predicted[field].digest ? 0 : habit.surprises + 1;
            const bool isNew = !now.isZero && !before_.actual[field].isZero &&
                               std::find(habit.recent.begin(), habit.recent.end(), now.digest) == habit.recent.end();
            habit.news = static_cast<std::uint8_t>((habit.news << 1) | (isNew ? 1 : 0));
            std::copy_backward(habit.recent.begin(), habit.recent.end() - 1, habit.recent.end());
            habit.recent.front() = now.digest;
        }
    }

    [[nodiscard]] bool matters(int newsToRoam) const noexcept {
        for (std::size_t field = 0; field < habits_.size(); ++field) {
            const Field& now = current_.actual[field];
            const bool isEdge = played_.actual[field].isZero ? !now.isZero : now.isZero && !following_[field].isZero;
            const bool lasts = now.digest == current_.predicted[field].digest;
            const bool isStick = habits_[field].surprises > (now.isAxis && lasts ? kStickRun : kOtherRun);
            const bool roams = lasts && std::popcount(habits_[field].news) >= newsToRoam;
            if (!roams && (isEdge || (now.digest != played_.predicted[field].digest && !isStick))) {
                return true;
            }
        }
        return false;
    }

    void study(const Bytes& input, Study& result) {
        split(input, result.actual);
        prediction_ = input;
        rules_->predictInput(prediction_);
        split(prediction_, result.predicted);
    }

    void split(const Bytes& input, Fields& fields) {
        fields.clear();
        if (const void* value = rules_->decode(Payload::Input, input)) {
            addFields(*rules_->typeOf(Payload::Input), value, fields);
        }
        fields.resize((std::max)(fields.size(), habits_.size())); // in case a codec has changed its mind
    }

    /// Every value of a type has the same count of fields, since what varies in size is one.
    void addFields(const Rules::Type& type, const void* value, Fields& fields) {
        using enum gamekit::detail::ValueKind;
        if (type.kind == Coded) {
            const gamekit::detail::Encoded encoded{type, value};
            addFields(encoded.type(), encoded.get(), fields);
        } else if (type.kind == Record || type.kind == Tuple) {
            for (std::size_t index = 0; index < type.partCount; ++index) {
                addFields(*type.parts[index].type, type.parts[index].in(value), fields);
            }
        } else if (type.kind == Array) {
            type.forEach(value, [&](gamekit::detail::Entry entry) { addFields(*type.element, entry.value, fields); });
        } else {
            bytes_.clear();
            WireWriter out{bytes_};
            gamekit::detail::ValueEncoder{out, {}}.write(type, value);
            fields.push_back(
                {digestOf(bytes_, 0),
                 std::all_of(bytes_.begin(), bytes_.end(), [](std::byte byte) { return byte == std::byte{0}; }),
                 type.kind == Float || type.kind == Double || (type.kind == Signed && type.names == nullptr)});
        }
    }

    Rules* rules_;
    Study played_;
    Study before_;
    Study current_;
    Fields following_;
    std::vector<Habit> habits_;
    Bytes idle_;
    Bytes prediction_;
    Bytes bytes_;
};

} // namespace gamekit::net::detail
