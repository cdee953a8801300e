#pragma once

// Dear ImGui with no display. A test acts as a person does: it reads the glyphs that were drawn, points and types.

#include <support/catch.hpp>

#include <imgui.h>

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace imgui_screen {

class Screen {
public:
    /// `frame` draws one frame's windows.
    explicit Screen(std::function<void()> frame) : frame_{std::move(frame)} {
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1400, 1400};
        io.DeltaTime = 1.0F / 60;
#if IMGUI_VERSION_NUM < 18700
        io.KeyMap[ImGuiKey_Enter] = ImGuiKey_Enter;
        io.KeyMap[ImGuiKey_Escape] = ImGuiKey_Escape;
        io.KeyMap[ImGuiKey_Backspace] = ImGuiKey_Backspace;
#else
        io.ConfigInputTrickleEventQueue = false;
#endif
        unsigned char* pixels = nullptr;
        int width = 0;
        int height = 0;
        io.Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
    }

    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen() { ImGui::DestroyContext(context_); }

    /// Windows and tables take a few frames to find their size.
    void run(int frames = 4) {
        for (; frames > 0; --frames) {
            ImGui::NewFrame();
            learnGlyphs();
            frame_();
            ImGui::Render();
        }
    }

    /// All that can be read, a line for each piece of text.
    std::string text() {
        run();
        std::string all = "\n";
        for (const Line& line : lines()) {
            all += line.text + '\n';
        }
        return all;
    }

    bool shows(std::string_view wanted) { return text().find(wanted) != std::string::npos; }

    /// The middle of the last piece of text that is exactly `wanted`.
    ImVec2 find(std::string_view wanted) {
        const Line line = lineOf(wanted);
        return {(line.left + line.right) / 2, line.middle};
    }

    /// What is written next on the row of `name`.
    std::string beside(std::string_view name) { return lineBeside(name).text; }

    void click(ImVec2 point, int button = 0) {
        moveTo(point);
        setButton(button, true);
        setButton(button, false);
    }

    void click(std::string_view wanted) { click(find(wanted)); }

    /// Clicks the start of a value's widget, in the column that `other`'s value is in.
    void clickValueOf(std::string_view name, std::string_view other) {
        click({lineBeside(other).left + 4, find(name).y});
    }

    void clickBeside(std::string_view name) { click(rightOf(name)); }

    /// Clicks the check box to the left of a name.
    void clickBoxOf(std::string_view name) {
        const Line line = lineOf(name);
        click({line.left - 14, line.middle});
    }

    void chooseFromMenuOf(std::string_view name, std::string_view item) {
        click(find(name), 1);
        click(item);
    }

    void drag(ImVec2 from, ImVec2 to) {
        moveTo(from);
        setButton(0, true);
        moveTo({(from.x + to.x) / 2, to.y});
        moveTo(to);
        setButton(0, false);
    }

    /// The middle of a thin widget under the line of text that `point` is in.
    static ImVec2 below(ImVec2 point) { return {point.x, point.y + 14}; }

    void scroll(ImVec2 point, float turns) {
        moveTo(point);
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().MouseWheel = turns;
#else
        ImGui::GetIO().AddMouseWheelEvent(0, turns);
#endif
        run();
    }

    /// Double-clicks a number, and types over it, a key at a time.
    void startTyping(ImVec2 point, std::string_view number) {
        click(point);
        setButton(0, true);
        setButton(0, false);
        for (const char key : number) {
            type(std::string{key}.c_str());
        }
    }

    void typeOver(ImVec2 point, std::string_view number) {
        startTyping(point, number);
        press(ImGuiKey_Enter);
    }

    /// The start of what is written next on the row of `name`.
    ImVec2 rightOf(std::string_view name) {
        const Line line = lineBeside(name);
        return {line.left + 3, line.middle};
    }

    void startNumber(std::string_view name, std::string_view number) { startTyping(rightOf(name), number); }

    void typeNumber(std::string_view name, std::string_view number) {
        startNumber(name, number);
        press(ImGuiKey_Enter);
    }

    void type(const char* letters) {
        run();
        ImGui::GetIO().AddInputCharactersUTF8(letters);
        run();
    }

    void press(decltype(ImGuiKey_Enter) key, int times = 1) {
        for (int change = 0; change < 2 * times; ++change) {
#if IMGUI_VERSION_NUM < 18700
            ImGui::GetIO().KeysDown[key] = change % 2 == 0;
#else
            ImGui::GetIO().AddKeyEvent(key, change % 2 == 0);
#endif
            run(1);
        }
    }

private:
    struct Glyph {
        char letter;
        ImVec2 offset;
        float advance;
    };

    struct Line {
        std::string text;
        float left;
        float right;
        float middle;
    };

    /// It takes a second, so that the click before doesn't make the next a double one.
    void moveTo(ImVec2 point) {
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().MousePos = point;
#else
        ImGui::GetIO().AddMousePosEvent(point.x, point.y);
#endif
        const float usual = std::exchange(ImGui::GetIO().DeltaTime, 0.5F);
        run(2);
        ImGui::GetIO().DeltaTime = usual;
    }

    void setButton(int button, bool down) {
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().MouseDown[button] = down;
#else
        ImGui::GetIO().AddMouseButtonEvent(button, down);
#endif
        run(1);
    }

    void learnGlyphs() {
        for (char letter = glyphs_.empty() ? '!' : '\x7F'; letter != '\x7F'; ++letter) {
#if IMGUI_VERSION_NUM < 19200
            const ImFontGlyph& glyph = *ImGui::GetFont()->FindGlyph(static_cast<ImWchar>(letter));
#else
            const ImFontGlyph& glyph = *ImGui::GetFontBaked()->FindGlyph(static_cast<ImWchar>(letter));
#endif
            glyphs_[{glyph.U0, glyph.V0}] = {letter, {glyph.X0, glyph.Y0}, glyph.AdvanceX};
        }
    }

    /// A glyph is known by the corner of its picture in the font's texture. The font's letters are of one width.
    [[nodiscard]] std::vector<Line> lines() const {
        std::vector<Line> found;
        const ImDrawData& data = *ImGui::GetDrawData();
        for (int number = 0; number < data.CmdListsCount; ++number) {
            for (const ImDrawVert& vertex : data.CmdLists[number]->VtxBuffer) {
                const auto known = glyphs_.find({vertex.uv.x, vertex.uv.y});
                if (known == glyphs_.end()) {
                    continue;
                }
                const Glyph& glyph = known->second;
                const float left = vertex.pos.x - glyph.offset.x;
                const float middle = vertex.pos.y - glyph.offset.y + 6;
                const auto follows = [&](float gap) {
                    return !found.empty() && std::abs(found.back().middle - middle) < 0.5F &&
                           std::abs(found.back().right + gap - left) < 0.5F;
                };
                if (follows(glyph.advance)) {
                    found.back().text += ' ';
                } else if (!follows(0)) {
                    found.push_back({"", left, left, middle});
                }
                found.back().text += glyph.letter;
                found.back().right = left + glyph.advance;
            }
        }
        return found;
    }

    Line lineOf(std::string_view wanted) {
        const std::string all = text();
        std::optional<Line> last;
        for (const Line& line : lines()) {
            last = line.text == wanted ? line : last;
        }
        if (!last) {
            FAIL("the screen has no \"" << wanted << "\", but:" << all);
        }
        return *last;
    }

    Line lineBeside(std::string_view name) {
        const Line own = lineOf(name);
        Line nearest{"", 1e9F, 1e9F, own.middle};
        for (const Line& line : lines()) {
            if (std::abs(line.middle - own.middle) < 5 && line.left >= own.right && line.left < nearest.left) {
                nearest = line;
            }
        }
        return nearest;
    }

    ImGuiContext* context_ = ImGui::CreateContext();
    std::function<void()> frame_;
    std::map<std::pair<float, float>, Glyph> glyphs_;
};

} // namespace imgui_screen
