#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/value_taker.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/keys.hpp"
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

    const KeyBase* key = nullptr;
    void* address = nullptr;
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
    using ValuePart<T, Base>::ValuePart;

    void runHook(Hook hook, Entity& owner) override {
        withHookTarget(this->value, [&](auto& target) { callHookOn(target, hook, owner); });
    }
    void contextChanged(const ContextKeyBase& changed, Entity& owner) override {
        withHookTarget(this->value, [&](auto& target) { callContextHookOn(target, changed, owner); });
    }
};

/// Parts found by key, in the order they were added. An entity has few, so a scan beats a table.
class KeyedParts {
public:
    [[nodiscard]] std::size_t size() const noexcept { return parts_.size(); }
    [[nodiscard]] Part& operator[](std::size_t position) const noexcept { return *parts_[position]; }

    [[nodiscard]] Part* find(const KeyBase& key) const noexcept {
        for (const Owned<Part>& part : parts_) {
            if (part->key == &key) {
                return part.get();
            }
        }
        return nullptr;
    }

    [[nodiscard]] void* addressOf(const KeyBase& key) const noexcept {
        const Part* part = find(key);
        return part != nullptr ? part->address : nullptr;
    }

    /// After this, `count` exchanges can't fail.
    void reserveMore(std::size_t count = 1) { parts_.reserveMore(count); }

    /// Puts `next` in the place of the key's part, or last. A null `next` removes. Returns the former part.
    Owned<Part> exchange(const KeyBase& key, Owned<Part> next) {
        for (Owned<Part>& part : parts_) {
            if (part->key == &key) {
                part.swap(next);
                parts_.keepIf([](const Owned<Part>& kept) { return kept != nullptr; });
                return next;
            }
        }
        if (next) {
            parts_.push_back(std::move(next));
        }
        return nullptr;
    }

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
    void clear() noexcept {
        while (!parts_.empty()) {
            const Owned<Part> last = std::move(parts_.back());
            parts_.pop_back();
        }
    }

private:
    template <class T>
    static void overwrite(T& current, T& next) {
        if constexpr (std::is_nothrow_move_assignable_v<T>) {
            // The old contents die last, because their destructors may read or remove this very value.
            [[maybe_unused]] const T former(std::move(current));
            current = std::move(next);
        } else {
            current = std::move(next);
        }
    }

    Vector<Owned<Part>> parts_;
};

} // namespace gamekit::detail
