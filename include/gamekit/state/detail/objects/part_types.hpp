#pragma once

// Works out a PartMaker for the type of a class, an effect, a local component or a context.

#include "../../../core/detail/scratch.hpp"
#include "../../../ecs/detail/objects/part_maker.hpp"
#include "../../../entity/entity.hpp"
#include "../../../entity/make_entity.hpp"
#include "../../../values/detail/describe.hpp"

#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

template <class T>
constexpr auto listedOrNone() noexcept {
    if constexpr (HasFields<T>) {
        return fields<T>;
    } else {
        return std::tuple{};
    }
}

template <class T>
using ListedNumbers = std::make_index_sequence<std::tuple_size_v<decltype(listedOrNone<T>())>>;

/// A copy of the member that `fields<T>` lists at a position. A transient one is kept only if it is plain to see what a
/// copy of it means, as for a number or a list, and not for a pointer or a handle.
template <class T, std::size_t Number>
struct FieldSlot {
    static constexpr auto kListed = std::get<Number>(fields<T>);
    static constexpr bool kTransient = kIsTransient<std::remove_const_t<decltype(kListed)>>;
    using Member = typename decltype(kListed)::Value;
    static constexpr bool kKept = !kTransient || (Describable<Member> && std::is_default_constructible_v<Member> &&
                                                  std::is_copy_assignable_v<std::remove_all_extents_t<Member>>);

    static constexpr auto listed() noexcept {
        if constexpr (kTransient) {
            return transient(&FieldSlot::value);
        } else {
            return field(kListed.name, &FieldSlot::value);
        }
    }

    void read([[maybe_unused]] const T& live) {
        if constexpr (kKept) {
            assign(value, live.*kListed.member);
        }
    }

    void write([[maybe_unused]] T& live, [[maybe_unused]] bool withTransients) {
        if constexpr (kKept) {
            if (!kTransient || withTransients) {
                assign(live.*kListed.member, std::move(value));
            }
        }
    }

    template <class To, class From>
    static void assign(To& to, From&& from) {
        if constexpr (std::is_array_v<To>) {
            for (std::size_t index = 0; index < std::extent_v<To>; ++index) {
                assign(to[index], std::forward<From>(from)[index]);
            }
        } else {
            to = std::forward<From>(from);
        }
    }

    std::conditional_t<kKept, Member, bool> value{};
};

/// Stands for a `T` that can't be copied, with the same fields.
template <class T, class Numbers = ListedNumbers<T>>
struct FieldValues;

template <class T, std::size_t... Numbers>
struct FieldValues<T, std::index_sequence<Numbers...>> : FieldSlot<T, Numbers>... {
    FieldValues() = default;

    explicit FieldValues([[maybe_unused]] const T& live) { (FieldSlot<T, Numbers>::read(live), ...); }

    void writeTo([[maybe_unused]] T& live, [[maybe_unused]] bool withTransients) {
        (FieldSlot<T, Numbers>::write(live, withTransients), ...);
    }
};

} // namespace gamekit::detail

template <class T, std::size_t... Numbers>
inline constexpr auto gamekit::fields<gamekit::detail::FieldValues<T, std::index_sequence<Numbers...>>> =
    std::tuple<decltype(gamekit::detail::FieldSlot<T, Numbers>::listed())...>{
        gamekit::detail::FieldSlot<T, Numbers>::listed()...};

namespace gamekit::detail {

template <class T>
concept ObjectClass = std::derived_from<T, Entity> && !std::same_as<T, Entity>;

/// A type whose values can be taken from it and given to a new one.
template <class T>
concept Restorable = std::is_copy_constructible_v<T> || (HasFields<T> && std::is_default_constructible_v<T>);

template <class T>
struct PartValue {
    using Type = T;
};

template <class T>
    requires(!std::is_copy_constructible_v<T>)
struct PartValue<T> {
    using Type = FieldValues<T>;
};

/// Where a class that lists no fields has its bytes.
template <class T>
constexpr TypeDescription describeBare() noexcept {
    TypeDescription type;
    type.kind = ValueKind::Record;
    type.size = sizeof(T);
    type.alignment = alignof(T);
    describeMembers<T>(type, std::tuple{});
    return type;
}

template <class T>
struct FieldsOfPart {
    using Values = FieldValues<T>;

    static constexpr TypeDescription kBare = describeBare<T>();

    static T& at(void* live) noexcept {
        if constexpr (ObjectClass<T>) {
            return static_cast<T&>(*static_cast<Entity*>(live));
        } else {
            return *static_cast<T*>(live);
        }
    }

    static bool isLeftUnwritten(std::size_t start, std::size_t end) {
        constexpr unsigned char mark = 0xA5;
        Scratch room;
        auto* const bytes = static_cast<volatile unsigned char*>(room.reserve(sizeof(T), alignof(T)));
        for (std::size_t at = 0; at < sizeof(T); ++at) {
            bytes[at] = mark;
        }
        ::new (room.get()) T;
        room.own(&destroyValue<T>);
        while (start < end && bytes[start] == mark) {
            ++start;
        }
        return start == end;
    }

    static constexpr const TypeDescription* layout() noexcept {
        if constexpr (HasFields<T>) {
            return describe<T>();
        } else {
            return &kBare;
        }
    }

    static constexpr FieldAccess kAccess{
        layout(),
        [](void* live) noexcept -> void* { return addressToWrite(at(live)); },
        [](void* place, const void* live) { ::new (place) Values(at(const_cast<void*>(live))); },
        [](void* live, void* value, bool withTransients) {
            static_cast<Values*>(value)->writeTo(at(live), withTransients);
        },
        [](void* place) { ::new (place) Values(*makeOwned<T>()); },
        &isLeftUnwritten,
        std::is_polymorphic_v<T>};
};

template <class T, PartRole Role>
constexpr PartMaker makePartMaker() noexcept {
    constexpr bool copied = std::is_copy_constructible_v<T>;
    PartMaker maker{&kCopyableType<typename PartValue<T>::Type>};
    if constexpr (!copied) {
        maker.fields = &FieldsOfPart<T>::kAccess;
    }
    if constexpr (Role == PartRole::Class) {
        maker.makeObject = []() -> EntityPtr { return makeEntity<T>(); };
    } else if constexpr (Role == PartRole::Effect) {
        maker.makeEffect = []([[maybe_unused]] void* value) -> std::shared_ptr<Effect> {
            if constexpr (copied) {
                return std::make_shared<TypedEffect<T>>(std::in_place, std::move(*static_cast<T*>(value)));
            } else {
                return std::make_shared<TypedEffect<T>>(std::in_place);
            }
        };
    } else if constexpr (!copied) {
        maker.makeLocal = [](const KeyBase& key, void*) -> Owned<Part> {
            return makeOwned<std::conditional_t<Role == PartRole::Local, HookedPart<T>, ValuePart<T>>>(&key);
        };
    } else if constexpr (Role == PartRole::Local && HasHooks<T>) {
        maker.makeLocal = [](const KeyBase& key, void* value) -> Owned<Part> {
            return makeOwned<HookedPart<T>>(&key, std::move(*static_cast<T*>(value)));
        };
    }
    return maker;
}

template <class T, PartRole Role>
inline constexpr PartMaker kPartMaker = makePartMaker<T, Role>();

} // namespace gamekit::detail
