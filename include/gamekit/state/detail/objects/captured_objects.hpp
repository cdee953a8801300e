#pragma once

#include "../../../core/detail/arena.hpp"
#include "../../../core/detail/listener_list.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../entity/detail/entity_node.hpp"
#include "../../../entity/detail/hook_runs.hpp"
#include "../schema_data.hpp"
#include "object_rules.hpp"

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

namespace gamekit::detail {

struct CapturedPart {
    const PartKind* kind;
    void* value;
    std::uint32_t ticks = 0; // 0 unless it is an effect with a duration
    bool isGiven = false;
    std::uint64_t serial = 0; // of an effect

    // In the World that was captured:
    void* live = nullptr;     // as liveAddress gives it
    Effect* effect = nullptr; // both are valid until the object is touched
    std::uint64_t birth = 0;  // with `hooks`, it tells a restore whether the part is still as it was
    HookCounts hooks = {};
};

/// A listener that a part's hook has subscribed. A restore has the hook subscribe it again, and knows the new one by
/// all that comes before `position`.
struct CapturedListener {
    /// Negative if it is of an earlier kind than `other`, and 0 if of the same.
    [[nodiscard]] int compareKind(const CapturedListener& other) const noexcept {
        const auto sign = [](auto a, auto b) { return static_cast<int>(b < a) - static_cast<int>(a < b); };
        int result = sign(part, other.part);
        result = result != 0 ? result : sign(level, other.level);
        result = result != 0 ? result : sign(IdBits::untagged(source), IdBits::untagged(other.source));
        result = result != 0 ? result : sign(once, other.once);
        return result != 0 ? result : event.compare(other.event);
    }

    friend bool operator<(const CapturedListener& a, const CapturedListener& b) noexcept {
        const int kind = a.compareKind(b);
        return kind != 0 ? kind < 0 : a.position < b.position;
    }

    std::uint32_t part; // its number in the object
    HookLevel level;
    EntityId source; // null unless it listens to a member
    bool once;
    std::string_view event;
    std::uint32_t position; // among the entity's HookListeners
    bool ended;
    std::uint32_t rank = 0;  // among the listeners of its list that are state
    std::uint32_t after = 0; // how many that are no member's come before it
    std::uint64_t birth = 0;
    ListenerOrder order = {};
};

/// A member's class, contexts by label, local components and effects, in that order.
struct CapturedObject {
    std::uint32_t index = 0;
    std::uint32_t firstPart = 0;
    std::uint32_t partCount = 0;
    std::uint32_t firstListener = 0;
    std::uint32_t listenerCount = 0;
    std::uint64_t listenerStamp = 0;
};

/// Differs whenever an entity's hooks have other live listeners, since later ones have greater births.
inline std::uint64_t listenerStampOf(const EntityNode& node) noexcept {
    std::uint64_t stamp = 0;
    for (std::size_t position = 0; node.extras && position < node.extras->listeners.size(); ++position) {
        if (const std::shared_ptr<Listener> live = node.extras->listeners[position].ifLive()) {
            stamp += live->birth + (std::uint64_t{1} << 56);
        }
    }
    return stamp;
}

/// The section of the state that objects hold. An object with no parts is listed only to say that it lacks those that
/// its definition gives.
class CapturedObjects {
public:
    CapturedObjects() = default;

    CapturedObjects(const CapturedObjects& other)
        : rules{other.rules}, objects{other.objects}, parts{other.parts}, listeners{other.listeners},
          detached{other.detached}, isExact{other.isExact}, isPlain{other.isPlain}, time{other.time} {
        for (CapturedPart& part : parts) {
            part.value = copy(*part.kind->entry.type, part.value);
        }
        for (CapturedListener& listener : listeners) {
            listener.event = keep(listener.event);
        }
    }

    CapturedObjects& operator=(const CapturedObjects&) = delete;
    ~CapturedObjects() = default;

    [[nodiscard]] std::span<const CapturedPart> partsOf(const CapturedObject& object) const noexcept {
        return {parts.data() + object.firstPart, object.partCount};
    }

    [[nodiscard]] std::span<const CapturedListener> listenersOf(const CapturedObject& object) const noexcept {
        return {listeners.data() + object.firstListener, object.listenerCount};
    }

    [[nodiscard]] bool isEmpty() const noexcept { return objects.empty() && detached.empty(); }

    [[nodiscard]] bool isDetached(std::uint32_t index) const noexcept { return findSorted(detached, index) != nullptr; }

    void reset(const std::shared_ptr<const ObjectRules>& next) noexcept {
        objects.clear();
        parts.clear();
        listeners.clear();
        detached.clear();
        values_.clear();
        isPlain = true;
        if (rules != next) {
            rules = next;
        }
    }

    /// A value that `construct(place)` builds, and that lasts until `reset`.
    template <class Construct>
    GAMEKIT_DETAIL_HOT void* build(const ValueType& type, Construct construct) {
        void* const value = values_.allocate(type.size, type.alignment);
        construct(value);
        if (!type.plain) {
            isPlain = false;
            values_.own(value, type.destroy);
        }
        return value;
    }

    GAMEKIT_DETAIL_HOT void* copy(const CopyableType& type, const void* value) {
        return build(type, [&](void* place) {
            type.plain ? copyValueBytes(static_cast<std::byte*>(place), value, type.size)
                       : type.copyConstruct(place, value);
        });
    }

    std::string_view keep(std::string_view text) {
        char* const kept = values_.allocate<char>(text.size() + 1);
        return {kept, text.copy(kept, text.size())};
    }

    /// For a reader, who then adds the object's parts with their listeners, and calls `endObject`.
    void beginObject(std::uint32_t index) {
        objects.push_back(
            {index, static_cast<std::uint32_t>(parts.size()), 0, static_cast<std::uint32_t>(listeners.size())});
    }

    /// Puts the contexts and the listeners in order. False if a part is out of place, or there twice.
    bool endObject() {
        CapturedObject& object = objects.back();
        object.partCount = static_cast<std::uint32_t>(parts.size()) - object.firstPart;
        object.listenerCount = static_cast<std::uint32_t>(listeners.size()) - object.firstListener;
        sortItems(listeners.data() + object.firstListener, object.listenerCount);
        Vector<const PartKind*> single;
        PartRole latest = PartRole::Class;
        for (const CapturedPart& part : partsOf(object)) {
            if (part.kind->role() < std::exchange(latest, part.kind->role())) {
                return false;
            }
            if (latest != PartRole::Effect) {
                single.push_back(latest == PartRole::Class ? nullptr : part.kind);
            }
        }
        sortContexts(object.firstPart);
        sortBy(single);
        for (std::size_t next = 1; next < single.size(); ++next) {
            if (single[next - 1] == single[next]) {
                return false;
            }
        }
        return true;
    }

    /// Those of the last object. They have no listeners, whose numbers this would upset.
    void sortContexts(std::size_t firstPart) noexcept {
        const auto isContext = [&](std::size_t at) { return parts[at].kind->role() == PartRole::Context; };
        for (std::size_t next = firstPart + 1; next < parts.size(); ++next) {
            for (std::size_t at = next; at > firstPart && isContext(at) && isContext(at - 1) &&
                                        parts[at].kind->label() < parts[at - 1].kind->label();
                 --at) {
                std::swap(parts[at], parts[at - 1]);
            }
        }
    }

    std::shared_ptr<const ObjectRules> rules; // they own the kinds
    Vector<CapturedObject> objects;           // by index, but for a Graft's
    Vector<CapturedPart> parts;               // with some that no object has any more
    Vector<CapturedListener> listeners;
    Vector<std::uint32_t> detached; // ascending: see detached_children.hpp. Above each is another, or an inactive root
    bool isExact = true; // false for a save, which may be older than the game: it then gets what code gives besides

    bool isPlain = true;    // all values are
    std::uint64_t time = 0; // by the clock of the World's ObjectTable

private:
    Arena values_;
};

} // namespace gamekit::detail
