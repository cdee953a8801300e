#pragma once

#include "../../reflection/reflector.hpp"
#include "cell.hpp"
#include "errors.hpp"
#include "timeline.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace gamekit::imgui::detail {

/// Makes the user's edits, and tells the timeline whose they are. Each call returns why it was refused, or "".
class Editor {
public:
    Editor(const World& world, reflection::Reflector& reflector, Timeline& timeline) noexcept
        : world_{&world}, reflector_{&reflector}, timeline_{&timeline} {}

    /// Until `endDrag`, further writes to the place are part of this edit.
    std::string write(const Place& place, const reflection::Scalar& value) {
        const bool goesOn = dragged_ == place;
        Edit edit = goesOn ? Edit{timeline_->now(), {}, {}, {}, true} : begin(place, EditKind::Write);
        if (!goesOn) {
            draggedFrom_ = textAt(*reflector_, place);
        }
        std::string refusal = reflector_->tryWrite(place.member, place.path, value).message;
        if (refusal.empty()) {
            edit.text = "changed " + place.text() + " from " + draggedFrom_ + " to " + textAt(*reflector_, place);
            timeline_->onEdited(std::move(edit));
            dragged_ = place;
        }
        return refusal;
    }

    void endDrag() noexcept { dragged_.reset(); }

    std::string add(const Place& place) {
        Edit edit = begin(place, EditKind::Add);
        return finish(std::move(edit), reflector_->tryAdd(place.member, place.path), "added " + place.text());
    }

    std::string remove(const Place& place) {
        Edit edit = begin(place, EditKind::Remove);
        return finish(std::move(edit), reflector_->tryRemove(place.member, place.path), "removed " + place.text());
    }

    /// For making or disposing members, which throws if it is refused. A hook that throws doesn't stop a disposal.
    std::string change(const std::function<void()>& work, std::string text) {
        Edit edit = timeline_->beginEdit();
        const std::size_t count = world_->memberCount();
        std::string error = refusalOf(work);
        if (error.empty() || world_->memberCount() != count) {
            finish(std::move(edit), {}, std::move(text));
        }
        return error;
    }

private:
    using EditKind = gamekit::detail::EditKind;

    static std::string textAt(const reflection::Reflector& reflector, const Place& place) {
        return reflector.find(place.member, place.path).text();
    }

    /// A snapshot doesn't hold a key that is only described, so the edit remembers the value too.
    Edit begin(const Place& place, EditKind kind) {
        const reflection::Value value = reflector_->find(place.member, place.path);
        Edit edit = timeline_->beginEdit();
        edit.mend = [reflector = reflector_, place, kind, text = value.text(), typed = plainText(value)] {
            if (kind != EditKind::Remove && textAt(*reflector, place) != text) {
                static_cast<void>(kind == EditKind::Add
                                      ? reflector->tryRemove(place.member, place.path)
                                      : reflector->tryWrite(place.member, place.path, reflection::Typed{typed}));
            }
            return textAt(*reflector, place) == text
                       ? std::string{}
                       : "Undo can't bring back " + place.text() + ", which is not state. It was " + text;
        };
        return edit;
    }

    std::string finish(Edit edit, reflection::EditResult result, std::string text) {
        if (result) {
            edit.text = std::move(text);
            timeline_->onEdited(std::move(edit));
            endDrag();
        }
        return std::move(result.message);
    }

    const World* world_;
    reflection::Reflector* reflector_;
    Timeline* timeline_;
    std::optional<Place> dragged_;
    std::string draggedFrom_;
};

} // namespace gamekit::imgui::detail
