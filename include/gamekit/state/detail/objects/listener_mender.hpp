#pragma once

#include "../../../core/detail/sort.hpp"
#include "../../../ecs/detail/objects/members.hpp"
#include "captured_objects.hpp"
#include "listener_lister.hpp"
#include "live_part.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace gamekit::detail {

/// Where listeners that come back go in their lists.
enum class Placing : std::uint8_t {
    AsCaptured,  // the lists are the same ones, so each listener takes the very place
    AmongOthers, // each follows as many listeners that are no member's as it did
    Last
};

/// Makes what an object's hooks have subscribed agree with what was captured: they run again for a listener that is
/// missing, those too many are cancelled, and all are put in their order.
class ListenerMender {
public:
    void begin(const Members& world, const CapturedObjects& section) noexcept {
        world_ = &world;
        section_ = &section;
        placed_.clear();
    }

    /// Visits each captured listener with the live one that stands for it, either of which may be null or have ended.
    /// `parts` are the object's, as the snapshot numbers them.
    template <class Visitor>
    void pair(Entity& entity, const CapturedObject& object, const Vector<LivePart>& parts, Visitor visit) {
        lister_.clear();
        live_.clear();
        for (std::uint32_t number = 0; number < parts.size(); ++number) {
            if (parts[number].isThere()) {
                lister_.addPart(entity, parts[number].part, number);
            }
        }
        lister_.list(*world_, entity, live_, [](const HookListener&, bool) {});
        Listeners then = section_->listenersOf(object);
        for (Listeners now{live_.data(), live_.size()}; !then.empty() || !now.empty();) {
            const CapturedListener kind =
                now.empty() || (!then.empty() && then[0].compareKind(now[0]) < 0) ? then[0] : now[0];
            pairAlike(takeAlike(then, kind), takeAlike(now, kind), visit);
        }
    }

    static bool isMissing(const CapturedListener* then, const CapturedListener* now) noexcept {
        return then != nullptr && !then->ended && (now == nullptr || now->ended);
    }

    /// Returns one that its hooks won't subscribe, or null. Callers freeze the tree.
    const CapturedListener* bringBack(Entity& entity, const CapturedObject& object, const Vector<LivePart>& parts,
                                      FirstError& errors) {
        const CapturedListener* lost = nullptr;
        for (Missing missing = findMissing(entity, object, parts, 0); missing.count != 0;) {
            const std::uint32_t number = missing.first->part;
            if (missing.first->level != HookLevel::Construction && parts[number].isThere()) {
                parts[number].dropListeners(missing.first->level);
                // A hook that never cancels has subscribed as often as it has run.
                for (std::size_t before = SIZE_MAX;
                     missing.count != 0 && missing.first->part == number && missing.count < before;) {
                    before = before == SIZE_MAX ? SIZE_MAX - 1 : missing.count;
                    parts[number].cycle(missing.first->level, errors);
                    missing = findMissing(entity, object, parts, number);
                }
            }
            if (missing.count != 0 && missing.first->part == number) {
                lost = missing.first;
                missing = findMissing(entity, object, parts, number + 1);
            }
        }
        return lost;
    }

    /// Unless `isExact`, one that was not captured at all may stay.
    void cancelSurplus(Entity& entity, const CapturedObject& object, const Vector<LivePart>& parts, bool isExact) {
        Vector<std::shared_ptr<Listener>> surplus;
        pair(entity, object, parts, [&](const CapturedListener* then, const CapturedListener* now) {
            if (now != nullptr && !now->ended && (then != nullptr ? then->ended : isExact)) {
                surplus.push_back(listenerOf(entity, *now));
            }
        });
        for (const std::shared_ptr<Listener>& listener : surplus) {
            ListenerList::cancel(*listener);
        }
    }

    /// No users' code may run between this and `putInOrder`.
    void notePlaces(Entity& entity, const CapturedObject& object, const Vector<LivePart>& parts) {
        pair(entity, object, parts, [&](const CapturedListener* then, const CapturedListener* now) {
            if (then != nullptr && now != nullptr && !now->ended && then->birth != now->birth) {
                const std::shared_ptr<Listener> listener = listenerOf(entity, *now);
                placed_.push_back({listener->list, listener.get(), then});
            }
        });
    }

    void putInOrder(Placing placing) {
        sortBy(placed_);
        const std::uint64_t last = nextBirth();
        Vector<std::uint64_t> others;
        for (const Placed* each = placed_.begin(); each != placed_.end();) {
            ListenerList& list = *each->list;
            others.resize(1);
            for (std::size_t position = 0; placing == Placing::AmongOthers && position < list.slotCount(); ++position) {
                if (const Listener* const other = list.at(position); other != nullptr && !other->isOfMember) {
                    others.push_back(other->order.after);
                }
            }
            for (; each != placed_.end() && each->list == &list; ++each) {
                const CapturedListener& then = *each->captured;
                const std::uint64_t after = placing == Placing::Last
                                                ? last
                                                : others[then.after < others.size() ? then.after : others.size() - 1];
                each->listener->order =
                    placing == Placing::AsCaptured ? then.order : ListenerOrder{after, std::uint64_t{then.rank} + 1};
            }
            list.sort();
        }
        placed_.clear();
    }

private:
    using Listeners = std::span<const CapturedListener>;
    using Placed = ListedListener<const CapturedListener*>;

    /// Of the first part that lacks any.
    struct Missing {
        const CapturedListener* first = nullptr;
        std::size_t count = 0;
    };

    static std::shared_ptr<Listener> listenerOf(const Entity& entity, const CapturedListener& live) noexcept {
        return nodeOf(entity).extras->listeners[live.position].ifLive();
    }

    static Listeners takeAlike(Listeners& rest, const CapturedListener& kind) noexcept {
        std::size_t count = 0;
        while (count < rest.size() && rest[count].compareKind(kind) == 0) {
            ++count;
        }
        return std::exchange(rest, rest.subspan(count)).first(count);
    }

    /// Pairs those that are still there with themselves, and otherwise in the order of their subscription.
    template <class Visitor>
    static void pairAlike(Listeners then, Listeners now, Visitor& visit) {
        std::size_t found = 0;
        std::size_t wanted = 0;
        for (std::size_t one = 0, other = 0; one < then.size(); ++one) {
            while (!then[one].ended && other < now.size() && now[other].birth < then[one].birth) {
                ++other;
            }
            wanted += then[one].ended ? 0U : 1U;
            found += !then[one].ended && other < now.size() && !now[other].ended && now[other].birth == then[one].birth
                         ? 1U
                         : 0U;
        }
        const bool stillThere = wanted != 0 && found == wanted;
        std::size_t next = 0;
        for (std::size_t one = 0; one < then.size(); ++one) {
            if (then[one].ended && (stillThere || then.size() - one > now.size() - next)) {
                continue; // it has not been subscribed again
            }
            while (stillThere && now[next].birth != then[one].birth) {
                visit(nullptr, &now[next++]);
            }
            visit(&then[one], next < now.size() ? &now[next++] : nullptr);
        }
        while (next < now.size()) {
            visit(nullptr, &now[next++]);
        }
    }

    /// The top of a clone or a part arrives as a root, and so has had no onAttach.
    static bool isDue(const CapturedListener& listener, const LivePart& part) noexcept {
        return listener.level != HookLevel::Attachment || !part.isThere() || part.hooks().isAttached();
    }

    Missing findMissing(Entity& entity, const CapturedObject& object, const Vector<LivePart>& parts,
                        std::uint32_t fromPart) {
        Missing missing;
        pair(entity, object, parts, [&](const CapturedListener* then, const CapturedListener* now) {
            if (isMissing(then, now) && then->part >= fromPart && isDue(*then, parts[then->part]) &&
                (missing.count == 0 || missing.first->part == then->part)) {
                missing.first = missing.count++ == 0 ? then : missing.first;
            }
        });
        return missing;
    }

    const Members* world_ = nullptr;
    const CapturedObjects* section_ = nullptr;
    ListenerLister lister_;
    Vector<CapturedListener> live_;
    Vector<Placed> placed_;
};

} // namespace gamekit::detail
