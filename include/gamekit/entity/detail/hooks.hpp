#pragma once

#include "../../core/keys.hpp"
#include "../../fwd.hpp"

#include <cstdint>
#include <memory>
#include <type_traits>

namespace gamekit::detail {

enum class Hook : std::uint8_t { Attach, Activate, Deactivate, Detach, Dispose };

template <class T>
concept HookBearer = std::is_class_v<T> && requires { sizeof(T); } && !std::is_base_of_v<Entity, T>;

/// The object whose hooks a stored `T` stands for: itself, or what it points to.
template <class T>
struct HookTarget {
    using Type = T;
    static T* of(T& value) noexcept { return std::addressof(value); }
};

template <class T, class Deleter>
struct HookTarget<std::unique_ptr<T, Deleter>> {
    using Type = T;
    static auto* of(std::unique_ptr<T, Deleter>& pointer) noexcept { return pointer.get(); }
};

template <class T>
struct HookTarget<std::shared_ptr<T>> {
    using Type = T;
    static auto* of(std::shared_ptr<T>& pointer) noexcept { return pointer.get(); }
};

// Next to this base, a hook's name is ambiguous exactly when the other base declares it, even privately.
struct HookNames {
    int onAttach, onActivate, onDeactivate, onDetach, onDispose, onContextChanged, onTick;
};

template <class T>
struct BesideHookNames : T, HookNames {};

template <class T>
concept Derivable = !std::is_final_v<T> && !std::is_polymorphic_v<T>;

#define GAMEKIT_DETAIL_DECLARES(T, hook)                                                                               \
    (requires { &T::hook; } || (Derivable<T> && !requires { &BesideHookNames<std::remove_const_t<T>>::hook; }))

template <class T>
concept DeclaresOnAttach = GAMEKIT_DETAIL_DECLARES(T, onAttach);
template <class T>
concept DeclaresOnActivate = GAMEKIT_DETAIL_DECLARES(T, onActivate);
template <class T>
concept DeclaresOnDeactivate = GAMEKIT_DETAIL_DECLARES(T, onDeactivate);
template <class T>
concept DeclaresOnDetach = GAMEKIT_DETAIL_DECLARES(T, onDetach);
template <class T>
concept DeclaresOnDispose = GAMEKIT_DETAIL_DECLARES(T, onDispose);
template <class T>
concept DeclaresOnContextChanged = GAMEKIT_DETAIL_DECLARES(T, onContextChanged);
template <class T>
concept DeclaresOnTick = GAMEKIT_DETAIL_DECLARES(T, onTick);

#undef GAMEKIT_DETAIL_DECLARES

template <class T>
concept TakesHooks = HookBearer<T> && (requires(T& target, Entity& owner) { target.onAttach(owner); } ||
 requires(T& target, Entity& owner) { target.onActivate(owner); } ||
 requires(T& target, Entity& owner) { target.onDeactivate(owner); } ||
 requires(T& target, Entity& owner) { target.onDetach(owner); } ||
 requires(T& target, Entity& owner) { target.onDispose(owner); } ||
 requires(T& target, const ContextKeyBase& key) { target.onContextChanged(key); } ||
 requires(T& target, Entity& owner, const ContextKeyBase& key) { target.onContextChanged(owner, key); });

/// Whether a stored `T` has any hook but `onTick`.
template <class T>
concept HasHooks = TakesHooks<typename HookTarget<T>::Type>;

#define GAMEKIT_DETAIL_CALL_HOOK(name, Declares)                                                                       \
    if constexpr (requires { target.name(owner); }) {                                                                  \
        target.name(owner);                                                                                            \
    } else {                                                                                                           \
        static_assert(!Declares<T>, "declare the hook as a public `void " #name "(gamekit::Entity& owner)`");          \
    }

template <HookBearer T>
void callHookOn([[maybe_unused]] T& target, Hook hook, [[maybe_unused]] Entity& owner) {
    switch (hook) {
    case Hook::Attach:
        GAMEKIT_DETAIL_CALL_HOOK(onAttach, DeclaresOnAttach)
        break;
    case Hook::Activate:
        GAMEKIT_DETAIL_CALL_HOOK(onActivate, DeclaresOnActivate)
        break;
    case Hook::Deactivate:
        GAMEKIT_DETAIL_CALL_HOOK(onDeactivate, DeclaresOnDeactivate)
        break;
    case Hook::Detach:
        GAMEKIT_DETAIL_CALL_HOOK(onDetach, DeclaresOnDetach)
        break;
    case Hook::Dispose:
        GAMEKIT_DETAIL_CALL_HOOK(onDispose, DeclaresOnDispose)
        break;
    }
}

#undef GAMEKIT_DETAIL_CALL_HOOK

template <HookBearer T>
void callContextHookOn([[maybe_unused]] T& target, [[maybe_unused]] const ContextKeyBase& key,
                       [[maybe_unused]] Entity& owner) {
    if constexpr (requires { target.onContextChanged(key); }) {
        target.onContextChanged(key);
    } else if constexpr (requires { target.onContextChanged(owner, key); }) {
        target.onContextChanged(owner, key);
    } else {
        static_assert(!DeclaresOnContextChanged<T>,
                      "declare the hook as a public `void onContextChanged(const gamekit::ContextKeyBase& key)`");
    }
}

template <HookBearer T>
void callTickOn([[maybe_unused]] T& target, [[maybe_unused]] Entity& owner, [[maybe_unused]] float delta) {
    if constexpr (requires { target.onTick(owner, delta); }) {
        target.onTick(owner, delta);
    } else {
        static_assert(!DeclaresOnTick<T>,
                      "declare the hook as a public `void onTick(gamekit::Entity& owner, float delta)`");
    }
}

/// Runs `action` on the object that bears the hooks of `value`, if there is one.
template <class T, class Action>
void withHookTarget([[maybe_unused]] T& value, [[maybe_unused]] Action action) {
    if constexpr (HookBearer<typename HookTarget<T>::Type>) {
        if (auto* target = HookTarget<T>::of(value)) {
            action(*target);
        }
    }
}

} // namespace gamekit::detail
