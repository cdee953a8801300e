#pragma once

#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/objects/members.hpp"
#include "captured_objects.hpp"

#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// Lists what the hooks of an object's parts have subscribed.
class ListenerLister {
public:
    void clear() noexcept { holders_.clear(); }

    /// A null part stands for the class.
    void addPart(const Entity& entity, const Part* part, std::uint32_t number) {
        holders_.push_back(
            {part != nullptr ? part->birth : 0, number, part != nullptr ? part->hooks : nodeOf(entity).hooks});
    }

    /// Appends them in their order. `stray(record, holder is there)` gets each live one that no hook would bring back.
    template <class Visitor>
    void list(const Members& world, const Entity& entity, Vector<CapturedListener>& out, Visitor stray) {
        const EntityExtras* const extras = nodeOf(entity).extras.get();
        const std::size_t first = out.size();
        sortBy<&Holder::birth>(holders_);
        for (std::uint32_t position = 0; extras != nullptr && position < extras->listeners.size(); ++position) {
            const HookListener& record = extras->listeners[position];
            const std::shared_ptr<Listener> live = record.ifLive();
            const Holder* const holder = find(record.part);
            const bool inForce =
                holder != nullptr &&
                (record.level == HookLevel::Construction ||
                 (record.level == HookLevel::Attachment ? holder->hooks.isAttached() : holder->hooks.isActive()));
            if (live && !inForce && (holder == nullptr || record.level == HookLevel::Attachment)) {
                stray(record, holder != nullptr);
            }
            const EntityId source = record.source == &entity           ? nodeOf(entity).id
                                    : live && record.source != nullptr ? world.objects.idOf(*record.source)
                                                                       : record.sourceId;
            // One that has ended counts only where the hook that a restore runs would subscribe it anew.
            if (holder != nullptr && (live || (inForce && (!source || world.storage.ids().isAlive(source))))) {
                out.push_back({holder->number, record.level, source, record.once, record.event->label(), position,
                               !live, 0, 0, live ? live->birth : 0, live ? live->order : ListenerOrder{}});
            }
        }
        sortItems(out.data() + first, out.size() - first);
    }

private:
    struct Holder {
        std::uint64_t birth;
        std::uint32_t number;
        HookCounts hooks;
    };

    [[nodiscard]] const Holder* find(std::uint64_t birth) const noexcept {
        return findSorted<&Holder::birth>(holders_, birth);
    }

    Vector<Holder> holders_;
};

/// A live listener in its list, and what a snapshot has for it.
template <class Captured>
struct ListedListener {
    friend bool operator<(const ListedListener& a, const ListedListener& b) noexcept {
        return a.list != b.list ? reinterpret_cast<std::uintptr_t>(a.list) < reinterpret_cast<std::uintptr_t>(b.list)
                                : a.listener->position < b.listener->position;
    }

    ListenerList* list;
    Listener* listener;
    Captured captured;
};

} // namespace gamekit::detail
