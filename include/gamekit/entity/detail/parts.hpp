#pragma once

#include "../../core/detail/hash_index.hpp"
#include "../../core/detail/large_values.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/keys.hpp"
#include "hook_runs.hpp"
#include "hooks.hpp"

#include <memory>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// A value on the heap, at a fixed address: a context, a local component or an effect.
struct Part : Pinned {
    virtual ~Part() = default;
    virtual void runHook(Hook /*hook*/, Entity& /*owner*/) {}
    virtual void contextChanged(const ContextKeyBase& /*changed*/, Entity& /*owner*/) {}

    /// Runs the hook if it is its turn.
    void advance(Hook hook, Entity& owner, PartIdentity identity, FirstError& errors) {
        if (hooks.take(hook) && hasHooks) {
            const HookRun run{owner, birth, identity, levelOf(hook)};
            errors.run([&] { runHook(hook, owner); });
        }
    }

    const KeyBase* key = nullptr;
    void* address = nullptr;
    std::uint64_t birth = nextBirth();
    HookCounts hooks;
    Part* previous = nullptr; // in a KeyedParts
    Part* next = nullptr;
    bool hasHooks = false;
    bool isGiven = Subscriber::current != nullptr; // by a dresser, a constructor or a hook, which a restore runs again
    bool isUnclaimed = false; // a restore has put it there, and that code has not asked to add it yet
};

/// Builds with parentheses where it can, and with braces for aggregates on compilers that need them.
template <class T, class... Args>
T construct(Args&&... args) {
    if constexpr (std::is_constructible_v<T, Args...>) {
        return T(std::forward<Args>(args)...);
    } else {
        return T{std::forward<Args>(args)...};
    }
}

template <class T, class Base = Part>
struct ValuePart : Base {
    template <class... Args>
    explicit ValuePart(const KeyBase* partKey, Args&&... args) : value(construct<T>(std::forward<Args>(args)...)) {
        this->key = partKey;
        this->address = std::addressof(value);
    }

    T value;
};

template <class T, class Base = Part>
struct HookedPart : ValuePart<T, Base> {
    template <class... Args>
    explicit HookedPart(const KeyBase* partKey, Args&&... args)
        : ValuePart<T, Base>{partKey, std::forward<Args>(args)...} {
        this->hasHooks = HasHooks<T>;
    }

    void runHook(Hook hook, Entity& owner) override {
        withHookTarget(this->value, [&](auto& target) { callHookOn(target, hook, owner); });
    }
    void contextChanged(const ContextKeyBase& changed, Entity& owner) override {
        withHookTarget(this->value, [&](auto& target) { callContextHookOn(target, changed, owner); });
    }
};

/// Owns parts, in the order they were added, and finds them by key. A few are scanned, and many are indexed.
class KeyedParts : Pinned {
public:
    KeyedParts() = default;
    ~KeyedParts() { clear(); }

    [[nodiscard]] Part* first() const noexcept { return first_; }
    [[nodiscard]] Part* last() const noexcept { return last_; }

    [[nodiscard]] Part* find(const KeyBase& key) const noexcept {
        if (index_) [[unlikely]] {
            return index_->find(hashOfAddress(&key), [&](const Part* part) { return part->key == &key; });
        }
        Part* part = first_;
        while (part != nullptr && part->key != &key) {
            part = part->next;
        }
        return part;
    }

    [[nodiscard]] void* addressOf(const KeyBase& key) const noexcept {
        const Part* part = find(key);
        return part != nullptr ? part->address : nullptr;
    }

    /// After this, `count` exchanges can't fail.
    void reserveMore(std::size_t count = 1);

    /// Puts `next` in the place of the key's part, or last. A null `next` removes. Returns the former part.
    Owned<Part> exchange(const KeyBase& key, Owned<Part> next);

    void moveToEnd(Part& part) noexcept { insert(*take(part).release(), nullptr); }

    /// Overwrites in place where the type allows it, so that pointers to the value hold.
    template <class T>
    void assign(const KeyBase& key, T&& value)
        requires(!std::is_reference_v<T>)
    {
        if constexpr (std::is_move_assignable_v<T>) {
            if (void* current = addressOf(key)) {
                overwrite(*static_cast<T*>(current), value);
                return;
            }
        }
        exchange(key, makeOwned<ValuePart<T>>(&key, std::forward<T>(value)));
    }

    /// Each part leaves the list before it is destroyed, so its destructor may look at the others.
    void clear() noexcept;

private:
    static constexpr std::size_t kMostScanned = 8;

    void buildIndex(std::size_t count);

    /// Before `following`, or else last. The index has room.
    void insert(Part& part, Part* following);

    Owned<Part> take(Part& part) noexcept;

    template <class T>
    static void overwrite(T& current, T& next) {
        // The old contents die last, because their destructors may read or remove this very value.
        if constexpr (!std::is_nothrow_move_assignable_v<T> || std::is_trivially_destructible_v<T>) {
            current = std::move(next);
        } else if constexpr (Large<T>) {
            const Owned<T> former = makeOwned<T>(std::move(current));
            current = std::move(next);
        } else {
            [[maybe_unused]] const T former(std::move(current));
            current = std::move(next);
        }
    }

    Part* first_ = nullptr;
    Part* last_ = nullptr;
    Owned<HashIndex<Part*>> index_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "parts.ipp"
#endif
