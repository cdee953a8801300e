#pragma once

#include "../../../entity/entity.hpp"

#include <utility>

namespace gamekit::detail {

/// The object of a member that is on its way into a World. If that never arrives, it goes without a hook.
class NewObject {
public:
    NewObject() = default;
    explicit NewObject(EntityPtr object) noexcept : object_{std::move(object)} {}
    NewObject(NewObject&&) noexcept = default;

    NewObject& operator=(NewObject other) noexcept {
        object_.swap(other.object_);
        return *this;
    }

    ~NewObject() {
        if (!object_ || nodeOf(*object_).id) {
            return;
        }
        EntityNode& node = nodeOf(*object_);
        node.isPlain = true;
        eachPartOf(node, [](PartIdentity, Part* part) {
            if (part != nullptr) {
                part->hasHooks = false;
            }
        });
        for (std::size_t position = 0; node.extras && position < node.extras->listeners.size(); ++position) {
            if (const auto listener = node.extras->listeners[position].ifLive()) {
                ListenerList::cancel(*listener);
            }
        }
    }

    explicit operator bool() const noexcept { return object_ != nullptr; }
    Entity& operator*() const noexcept { return *object_; }
    [[nodiscard]] const EntityPtr& share() const noexcept { return object_; }

private:
    EntityPtr object_;
};

} // namespace gamekit::detail
