#pragma once

#include "../../core/detail/callbacks.hpp"
#include "../../core/detail/listener_list.hpp"
#include "../../core/detail/step.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/entity_id.hpp"
#include "hooks.hpp"
#include "part_identity.hpp"

#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// Which code brings a listener back: its class's constructor, `onAttach` or `onActivate`.
enum class HookLevel : std::uint8_t { Construction, Attachment, Activity };

constexpr HookLevel levelOf(Hook hook) noexcept {
    return hook == Hook::Attach || hook == Hook::Detach ? HookLevel::Attachment : HookLevel::Activity;
}

/// How many hooks of each pair a part has had. They alternate, so an odd count says that it is attached, or active.
/// A restore compares counts to see whether hooks have run since the capture.
struct HookCounts {
    bool operator==(const HookCounts&) const = default;

    [[nodiscard]] bool isAttached() const noexcept { return attachment % 2 != 0; }
    [[nodiscard]] bool isActive() const noexcept { return activity % 2 != 0; }

    /// Counts the hook if it is its turn.
    bool take(Hook hook) noexcept {
        std::uint32_t& count = levelOf(hook) == HookLevel::Attachment ? attachment : activity;
        const bool due = (count % 2 == 0) == (hook == Hook::Attach || hook == Hook::Activate);
        count += due ? 1U : 0U;
        return due;
    }

    std::uint32_t attachment = 0;
    std::uint32_t activity = 0;
};

/// A listener that a hook has subscribed. Its record outlasts it, so that a save can say that it has ended.
struct HookListener {
    /// The `part` of a *loose* listener, which other code has subscribed to or for the entity. Nothing brings that
    /// back, so a Schema must ignore its `owner`, which is the event.
    static constexpr std::uint64_t kLoose = ~std::uint64_t{0};

    [[nodiscard]] std::shared_ptr<Listener> ifLive() const noexcept {
        std::shared_ptr<Listener> held = listener.lock();
        return held && held->list != nullptr ? held : nullptr;
    }

    std::weak_ptr<Listener> listener;
    const KeyBase* event;
    Entity* source;     // only to be compared
    EntityId sourceId;  // null unless it listens to a member
    std::uint64_t part; // its birth; 0 for the class
    PartIdentity owner;
    HookLevel level;
    bool once;
};

/// Those of one entity, oldest first.
using HookListeners = Vector<HookListener>;

/// Lasts while a part's hook runs, and records what it subscribes with the entity.
class HookRun : Subscriber {
public:
    HookRun(Entity& entity, std::uint64_t part, PartIdentity owner, HookLevel level) noexcept
        : Subscriber{&note}, entity_{&entity}, part_{part}, owner_{owner}, level_{level} {}

private:
    static void note(Subscriber& self, const NewListener& added);

    Entity* entity_;
    std::uint64_t part_;
    PartIdentity owner_;
    HookLevel level_;
    bool isFirst_ = true;
};

void noteLooseListener(Entity& entity, const NewListener& added);

/// Lasts while a subclass is built.
class Construction : Subscriber {
public:
    Construction() noexcept : Subscriber{&note} {}

    void finish(Entity& built, const ObjectType& type);

private:
    static void note(Subscriber& self, const NewListener& added);

    HookListeners listeners_;
};

/// Drops the records of a part's listeners that have ended.
inline void forgetEndedListeners(HookListeners& listeners, std::uint64_t part) noexcept {
    listeners.keepIf([part](const HookListener& each) { return each.part != part || each.ifLive(); });
}

} // namespace gamekit::detail
