#pragma once

// Widgets that report what a person typed, and never the value that they showed: the game may have moved on since.

#include "../../values/detail/number_parser.hpp"
#include "widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace gamekit::imgui::detail {

/// Serves any number of fields, since only one is typed in at a time. A field is known by the ids in scope.
class InputFields {
public:
    /// True when Enter is pressed on a text that was edited.
    bool text(std::string& content) {
        bool edited = false;
        const bool entered = editText("##text", "", content, true, &edited);
        edited_ = edited ? here() : ImGui::IsItemActivated() ? 0 : edited_;
        return entered && std::exchange(edited_, 0) == here();
    }

    /// Calls `drawSlider`, which draws one with ImGuiSliderFlags_NoInput, until a double click turns that into a box
    /// that starts with `spell()`. Gives what was typed there once the box is left. ImGui's own box would drop the
    /// letters of `1e3`, and wrap -1 around.
    template <class DrawSlider, class Spell>
    std::optional<std::string> number(const DrawSlider& drawSlider, const Spell& spell) {
        const int frame = ImGui::GetFrameCount();
        if (!isTyping()) {
            drawSlider();
            if (ImGui::IsItemActivated() &&
                (ImGui::IsMouseDoubleClicked(0) || ImGui::GetIO().KeyCtrl || !ImGui::IsMouseDown(0))) {
                typing_ = here();
                typed_ = spell();
                edited_ = 0;
                seenAt_ = frame;
                phase_ = Phase::Asked;
            }
            return std::nullopt;
        }
        seenAt_ = frame;
        if (phase_ == Phase::Asked && !ImGui::IsMouseDown(0)) { // the rest of the click would move the caret
            ImGui::SetKeyboardFocusHere();
            phase_ = Phase::Opening;
        }
        bool edited = false;
        editText("##number", "", typed_, false, &edited, ImGuiInputTextFlags_AutoSelectAll);
        edited_ = edited ? here() : edited_;
        if (ImGui::IsItemActive() || phase_ != Phase::Open) {
            phase_ = ImGui::IsItemActive() ? Phase::Open : phase_;
            return std::nullopt;
        }
        typing_ = 0;
        return std::exchange(edited_, 0) == here() && !isEscapePressed() ? std::optional{typed_} : std::nullopt;
    }

    /// For a tick or a position. A typed number is kept within the range, and other text is refused in `refusal`.
    bool slider(const char* format, std::uint64_t& value, std::uint64_t first, std::uint64_t last,
                std::string& refusal) {
        std::uint64_t dragged = value;
        const auto draw = [&] {
            ImGui::SliderScalar("##slider", ImGuiDataType_U64, &dragged, &first, &last, format,
                                ImGuiSliderFlags_NoInput);
        };
        const std::optional<std::string> typed = number(draw, [&] { return std::to_string(value); });
        if (!typed) {
            return !isTyping() && std::exchange(value, dragged) != dragged;
        }
        const double wanted = gamekit::detail::isDecimal(*typed) ? gamekit::detail::toDouble(*typed) : -1;
        if (wanted < 0 || wanted != std::trunc(wanted)) {
            refusal =
                '"' + *typed + "\" is not a whole number from " + std::to_string(first) + " to " + std::to_string(last);
            return false;
        }
        const auto rounded = static_cast<std::uint64_t>((std::min)(wanted, 0x1p63));
        value = std::clamp(gamekit::detail::integerFrom<std::uint64_t>(*typed).value_or(rounded), first, last);
        return true;
    }

private:
    enum class Phase : std::uint8_t { Asked, Opening, Open };

    static ImGuiID here() { return ImGui::GetID("field"); }

    /// A box that has been out of sight for a frame is given up.
    [[nodiscard]] bool isTyping() const { return typing_ == here() && ImGui::GetFrameCount() <= seenAt_ + 1; }

    static bool isEscapePressed() {
#if IMGUI_VERSION_NUM < 18700
        return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
        return ImGui::IsKeyPressed(ImGuiKey_Escape);
#endif
    }

    ImGuiID edited_ = 0; // the field whose text has had a keystroke
    ImGuiID typing_ = 0; // the number that is a box
    Phase phase_ = Phase::Asked;
    int seenAt_ = 0; // the last frame in which the box was drawn
    std::string typed_;
};

} // namespace gamekit::imgui::detail
