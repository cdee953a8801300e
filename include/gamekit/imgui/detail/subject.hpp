#pragma once

#include "../../reflection/reflector.hpp"
#include "../options.hpp"
#include "errors.hpp"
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

    void edit(std::function<reflection::EditResult()> change) {
        if (isEditable()) {
            later([this, change = std::move(change)] {
                message = change().message;
                if (message.empty()) {
                    timeline.onEdited();
                }
            });
        }
    }

    /// For a change that throws if it is refused.
    void editWorld(std::function<void()> change) {
        edit([change = std::move(change)] {
            change();
            return reflection::EditResult{};
        });
    }

    void write(const Place& place, const reflection::Scalar& value) {
        edit([this, place, value] { return reflector.tryWrite(place.member, place.path, value); });
    }
    void add(const Place& place) {
        edit([this, place] { return reflector.tryAdd(place.member, place.path); });
    }
    void remove(const Place& place) {
        edit([this, place] { return reflector.tryRemove(place.member, place.path); });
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
    EntityId selected;
    bool revealSelected = false;
    std::string message; // why the last action was refused

private:
    std::vector<std::function<void()>> actions_;
};

} // namespace gamekit::imgui::detail
