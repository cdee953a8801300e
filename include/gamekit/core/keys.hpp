#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

namespace gamekit {

/// What all keys share. A key is its address: declare it once, as `inline constexpr`, and let it outlive its users.
class KeyBase {
public:
    /// Names the key for messages and files. The text is borrowed, so it must outlive the key.
    constexpr explicit KeyBase(std::string_view label) noexcept : label_{label} {}

    /// A temporary string would leave the label dangling.
    template <std::same_as<std::string> Temporary>
    explicit KeyBase(Temporary&&) = delete;

    KeyBase(const KeyBase&) = delete;
    KeyBase& operator=(const KeyBase&) = delete;

    /// The name given at construction. Equal labels do not make keys equal.
    [[nodiscard]] constexpr std::string_view label() const noexcept { return label_; }

    /// True only for the very same key.
    friend constexpr bool operator==(const KeyBase& a, const KeyBase& b) noexcept { return &a == &b; }

protected:
    ~KeyBase() = default;

private:
    std::string_view label_;
    // Keeps the key out of read-only data, where a linker may fold two keys with one label.
    mutable char unfoldable_ = 0;
    static_assert(sizeof(unfoldable_) == 1); // a use, because g++ 11 warns of [[maybe_unused]] on a member
};

/// A component key of any value type.
class ComponentKeyBase : public KeyBase {
public:
    using KeyBase::KeyBase;
};

/// A context key of any value type.
class ContextKeyBase : public KeyBase {
public:
    using KeyBase::KeyBase;
};

/// An event key of any payload type.
class EventKeyBase : public KeyBase {
public:
    using KeyBase::KeyBase;
};

/// Names a component of type `T`, local or indexed. With a const `T`, only `set` changes an indexed one, and so
/// snapshots, checksums and trackers can skip what stays as it is.
template <class T>
class ComponentKey : public ComponentKeyBase {
public:
    using Value = T; ///< The component's type.
    using ComponentKeyBase::ComponentKeyBase;
};

/// Names a value of type `T` that an entity or a World provides to everything below it.
template <class T>
class ContextKey : public ContextKeyBase {
public:
    using Value = T; ///< The context's type.
    using ContextKeyBase::ContextKeyBase;
};

/// Names an event that carries a `T`.
template <class T>
class EventKey : public EventKeyBase {
public:
    using Value = T; ///< The payload's type.
    using EventKeyBase::EventKeyBase;
};

/// An edge key of any value type.
class EdgeKeyBase : public ComponentKeyBase {
public:
    using ComponentKeyBase::ComponentKeyBase;
};

/// Names edges between members, each with a `T`. A pair has at most one for each key, in each direction.
template <class T>
class EdgeKey : public EdgeKeyBase {
public:
    using Value = T; ///< The type of an edge's value.
    using EdgeKeyBase::EdgeKeyBase;
};

class RelationKey;

namespace detail {

/// What a key lets its users reach: const for a const component.
template <class Key>
using SeenOf = typename std::remove_cvref_t<Key>::Value;

/// The same, under a name for the compiler to show when it refuses a write.
template <class Key>
using ChangeWithSetIfConst = SeenOf<Key>;

template <class Key>
using ValueOf = std::conditional_t<std::is_base_of_v<ComponentKeyBase, std::remove_cvref_t<Key>>,
                                   std::remove_const_t<SeenOf<Key>>, SeenOf<Key>>;

/// Keys are taken as `Key&&` so that a temporary can be told apart. Compilers print this name when one is passed.
template <class Key>
concept DeclareTheKeyAsANamedVariable = std::is_lvalue_reference_v<Key>;

template <class Key, class Kind>
concept NamedKey = std::is_base_of_v<Kind, std::remove_cvref_t<Key>> && DeclareTheKeyAsANamedVariable<Key>;

template <class Key>
concept NamedRelationKey = std::same_as<std::remove_cvref_t<Key>, RelationKey> && DeclareTheKeyAsANamedVariable<Key>;

template <class Key>
concept NamedEdgeKey = NamedKey<Key, EdgeKeyBase>;

/// The key of a component, of a relation or of edges.
template <class Key>
concept NamedStoreKey = NamedKey<Key, ComponentKeyBase>;

template <class Key>
concept NamedComponentKey = NamedStoreKey<Key> && !NamedRelationKey<Key> && !NamedEdgeKey<Key>;

template <class Key>
concept NamedContextKey = NamedKey<Key, ContextKeyBase>;

template <class Key>
concept NamedEventKey = NamedKey<Key, EventKeyBase>;

} // namespace detail
} // namespace gamekit
