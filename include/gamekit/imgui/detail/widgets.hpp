#pragma once

// A game's text never reaches ImGui as a label or a format, where `##` would hide the rest and `%` read arguments.

#include "../../core/detail/utf8.hpp"
#include "id_text.hpp"
#include "subject.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::imgui::detail {

inline constexpr ImU32 kLinkColor = 0xFFFFC878U;
inline constexpr ImU32 kEditColor = 0xFF8CE68CU;
inline constexpr ImU32 kWarningColor = 0xFF5AD2FFU;

/// The text as one line of bounded length, with a mark for each control character and each byte that is not UTF-8.
inline std::string oneLine(std::string_view text) {
    constexpr std::size_t longest = 400;
    std::string line = gamekit::detail::asMessage(std::string{gamekit::detail::startOf(text, longest)});
    std::replace_if(
        line.begin(), line.end(), [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, '?');
    return text.size() > longest ? line + "..." : line;
}

inline void showText(std::string_view text) {
    ImGui::TextUnformatted(oneLine(text).c_str());
}

inline void showText(std::string_view text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    showText(text);
    ImGui::PopStyleColor();
}

inline void showWrapped(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos();
    showText(text, color);
    ImGui::PopTextWrapPos();
}

inline void showHint(std::string_view text) {
    showWrapped(text, ImGui::GetColorU32(ImGuiCol_TextDisabled));
}

inline void paintText(ImVec2 corner, ImU32 color, std::string_view text) {
    ImGui::GetWindowDrawList()->AddText(corner, color, oneLine(text).c_str());
}

inline float ems(float count) {
    return count * ImGui::GetFontSize();
}

inline std::string bytesText(std::size_t bytes) {
    return bytes < 10'000       ? std::to_string(bytes) + " B"
           : bytes < 10'000'000 ? std::to_string(bytes >> 10U) + " KB"
                                : std::to_string(bytes >> 20U) + " MB";
}

/// Keeps the ids of the widgets in its scope apart from those elsewhere.
class IdScope {
public:
    explicit IdScope(std::string_view text) : IdScope{std::hash<std::string_view>{}(text)} {} // ImGui would heed `###`
    explicit IdScope(std::size_t number) { ImGui::PushID(static_cast<int>(number ^ (number >> 16U >> 16U))); }
    IdScope(const IdScope&) = delete;
    IdScope& operator=(const IdScope&) = delete;
    ~IdScope() { ImGui::PopID(); }
};

/// The widgets in its scope can be seen, but used only if `enabled`.
class EnabledIf {
public:
    explicit EnabledIf(bool enabled) { ImGui::BeginDisabled(!enabled); }
    EnabledIf(const EnabledIf&) = delete;
    EnabledIf& operator=(const EnabledIf&) = delete;
    ~EnabledIf() { ImGui::EndDisabled(); }
};

/// A row that can be chosen. True when it is clicked.
inline bool choice(std::string_view text, bool chosen = false, ImGuiCol color = ImGuiCol_Text) {
    const IdScope scope{text};
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::CalcTextSize(oneLine(text).c_str()).x;
    const bool clicked =
        ImGui::Selectable("##choice", chosen, 0, {(std::max)(width, ImGui::GetContentRegionAvail().x), 0});
    paintText(corner, ImGui::GetColorU32(color), text);
    return clicked;
}

/// If this is true, list the choices and call ImGui::EndCombo.
inline bool beginChoices(std::string_view current) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImDrawList* const canvas = ImGui::GetWindowDrawList();
    const bool open = ImGui::BeginCombo("##choices", "");
    canvas->AddText({corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                    oneLine(current).c_str());
    return open;
}

/// Selects the member when it is clicked.
inline void showLink(Subject& subject, EntityId member, std::string_view text) {
    if (!subject.world.isAlive(member)) {
        showText(text);
        return;
    }
    showText(text, kLinkColor);
    if (ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    }
    if (ImGui::IsItemClicked()) {
        subject.later([&subject, member] { subject.select(member); });
    }
}

inline void showLink(Subject& subject, EntityId member) {
    showLink(subject, member, subject.titleOf(member));
}

/// A row that selects the member. One with no name and no definition is told by its components.
inline void showMemberRow(Subject& subject, EntityId member, int flags = 0) {
    std::string text = subject.titleOf(member);
    if (subject.world.definitionOf(member).empty() && subject.nameOf(member).empty()) {
        const char* separator = " ";
        for (const reflection::Value& value : subject.reflector.valuesOf(member)) {
            text.append(std::exchange(separator, ", ")).append(value.name());
        }
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Selectable("##member", member == subject.selected, flags);
    if (ImGui::IsItemClicked()) { // on the press, since the row may have moved by the release
        subject.selected = member;
    }
    paintText(corner, ImGui::GetColorU32(subject.world.isActive(member) ? ImGuiCol_Text : ImGuiCol_TextDisabled), text);
}

/// True when the text changes, or with `onEnter` when Enter is pressed. A keystroke sets `edited`, even one that
/// leaves the text as it was.
inline bool editText(const char* label, const char* hint, std::string& text, bool onEnter = false,
                     bool* edited = nullptr, int flags = 0) {
    struct Target {
        std::string* text;
        bool* edited;
    } target{&text, edited};
    const auto callback = [](ImGuiInputTextCallbackData* data) {
        const Target& to = *static_cast<Target*>(data->UserData);
        if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
            to.text->resize(static_cast<std::size_t>(data->BufTextLen));
            data->Buf = to.text->data();
        } else if (to.edited != nullptr) {
            *to.edited = true;
        }
        return 0;
    };
    flags |= ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_CallbackEdit |
             (onEnter ? ImGuiInputTextFlags_EnterReturnsTrue : 0);
    return ImGui::InputTextWithHint(label, hint, text.data(), text.capacity() + 1, flags, callback, &target);
}

/// A small button that asks for a line of text. True when one has been entered.
inline bool askFor(const char* button, const char* hint, std::string& answer) {
    if (ImGui::SmallButton(button)) {
        answer.clear();
        ImGui::OpenPopup("ask");
    }
    if (!ImGui::BeginPopup("ask")) {
        return false;
    }
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(ems(14));
    const bool entered = editText("##answer", hint, answer, true);
    if (entered) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    return entered;
}

/// Calls `drawRow(position)` for the rows that can be seen. They must all be of one height.
template <class DrawRow>
void eachVisibleRow(std::size_t count, const DrawRow& drawRow) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int position = clipper.DisplayStart; position < clipper.DisplayEnd; ++position) {
            drawRow(static_cast<std::size_t>(position));
        }
    }
}

} // namespace gamekit::imgui::detail
