#pragma once

#include <cstdint>

namespace gamekit::detail {

/// What an object can hold. A class counts as a part: the object's own fields and hooks.
enum class PartRole : std::uint8_t { Class, Context, Local, Effect };

/// Stands for the type of an effect or of a subclass, as a key does for a component.
struct ObjectType {
    const char* signature; // of a function, with the type's name in it
};

template <class T>
constexpr const char* signatureWith() noexcept {
#if defined(_MSC_VER) && !defined(__clang__)
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

template <class T>
inline constexpr ObjectType kObjectType{signatureWith<T>()};

/// A kind of part: the address of its key or of its ObjectType. A subclass that makeEntity didn't build has none.
struct PartIdentity {
    bool operator==(const PartIdentity&) const = default;

    [[nodiscard]] bool isKeyed() const noexcept { return role == PartRole::Context || role == PartRole::Local; }

    const void* address;
    PartRole role;
};

} // namespace gamekit::detail
