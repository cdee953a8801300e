#pragma once

#include "../../reflection/reflector.hpp"
#include "../options.hpp"
#include "cell.hpp"
#include "editor.hpp"
#include "errors.hpp"
#include "id_text.hpp"
#include "timeline.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// What must look at every member looks at this many indices a frame, so that no frame's cost grows with the World.
inline constexpr std::uint32_t kIndicesPerFrame = 8192;

/// What all the panels share. They hold views into the World, so whatever changes it waits until they are drawn.
class Subject {
public:
    Subject(World& inspected, const Schema& stateKeys, Options chosen)
        : world{inspected}, schema{stateKeys}, options{std::move(chosen)} {}
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    ~Subject() = default;

    [[nodiscard]] bool isEditable() const noexcept { return !timeline.isLed() && !world.isDisposed(); }

    void select(EntityId member) noexcept {
        selected = member;
        revealSelected = true;
    }

    void later(std::function<void()> action) { actions_.push_back(std::move(action)); }

    /// Empty if it has none.
    [[nodiscard]] std::string nameOf(EntityId member) const {
        if (!member || options.namedBy.empty()) {
            return {};
        }
        const reflection::Value name = unwrapped(reflector.find(member, options.namedBy));
        return plainText(name ? name : unwrapped(reflector.find(member, "local:" + options.namedBy)));
    }

    /// The id and the name.
    [[nodiscard]] std::string shortTitleOf(EntityId member) const {
        const std::string name = nameOf(member);
        return idText(member) + (name.empty() ? "" : " ") + name;
    }

    [[nodiscard]] std::string titleOf(EntityId member) const { return detail::titleOf(world, member, nameOf(member)); }

    /// For a change that throws if it is refused. `text` says what the user did.
    void editWorld(std::string text, std::function<void()> change) {
        edit([this, text = std::move(text), change = std::move(change)] { return editor.change(change, text); });
    }

    void write(const Place& place, const reflection::Scalar& value) {
        edit([this, place, value] { return editor.write(place, value); });
    }
    void add(const Place& place) {
        edit([this, place] { return editor.add(place); });
    }
    void remove(const Place& place) {
        edit([this, place] { return editor.remove(place); });
    }
    void undo() {
        edit([this] { return timeline.undo(); });
    }

    void runActions() {
        for (const std::function<void()>& action : std::exchange(actions_, {})) {
            if (std::string refusal = refusalOf(action); !refusal.empty()) {
                message = std::move(refusal);
            }
        }
    }

    World& world;
    const Schema& schema;
    const Options options;
    reflection::Reflector reflector{world, schema};
    Timeline timeline{world, schema, reflector, options};
    Editor editor{world, reflector, timeline};
    std::vector<std::string> columns; // the paths that the user has chosen for the table of members
    EntityId selected;
    bool revealSelected = false;
    std::string message; // why the last action was refused

private:
    void edit(std::function<std::string()> change) {
        if (isEditable()) {
            later([this, change = std::move(change)] { message = change(); });
        }
    }

    std::vector<std::function<void()>> actions_;
};

} // namespace gamekit::imgui::detail
