#pragma once

#include "../core/detail/key_access.hpp"
#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "../state/schema.hpp"
#include "../values/detail/describe.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace gamekit::detail {

/// Where a field lies, and what its handle may do.
struct FieldPlace {
    /// Looks it up, or says why not.
    std::string find(const Schema& schema, std::string_view label, std::string_view path, const TypeDescription& type);

    /// Null if the member, the store or the value is missing.
    [[nodiscard]] void* in(const Storage& storage, EntityId member, KeyAccess wanted) const;

    /// Refuses a write that the store would not notice.
    static void requireWritable(const char* operation, const StoreRecord& record);

    const ComponentKeyBase* key = nullptr;
    std::size_t offset = 0;
    KeyAccess access = KeyAccess::Read;
};

} // namespace gamekit::detail

namespace gamekit::mods {

class Query;
class Value;

/// A field of a component, looked up once. The component may be defined at run time or in C++. With a const `T`, it
/// only reads. It borrows only the key, and suits any World.
template <class T>
class Field {
    static_assert(detail::Describable<std::remove_const_t<T>>, "a field's type needs a description");

public:
    /// Looks up a path, such as `x` or `hull.hp`, in the component with this label. An empty path is the whole value.
    /// Throws MissingRegistration if there is no such field, or it is not a `T`.
    Field(const Schema& schema, std::string_view label, std::string_view path) {
        if (const std::string why = lookUp(schema, label, path); !why.empty()) {
            detail::fail<MissingRegistration>({"mods::Field"}, {why});
        }
    }

    /// Like the constructor, but gives nothing in place of an error.
    [[nodiscard]] static std::optional<Field> find(const Schema& schema, std::string_view label,
                                                   std::string_view path) {
        Field found;
        return found.lookUp(schema, label, path).empty() ? std::optional{found} : std::nullopt;
    }

    /// Its component's key.
    [[nodiscard]] const ComponentKeyBase& key() const noexcept { return *place_.key; }

    /// The member's field, or null if the member, the store or the value is missing. For a const component or a
    /// relation, it throws InvalidOperation unless `T` is const.
    [[nodiscard]] T* get(World& world, EntityId member) const {
        return static_cast<T*>(place_.in(detail::WorldAccess::core(world).storage, member, place_.access));
    }

    /// As above, to read.
    [[nodiscard]] const T* get(const World& world, EntityId member) const {
        return static_cast<T*>(place_.in(detail::WorldAccess::core(world).storage, member, detail::KeyAccess::Read));
    }

private:
    friend Query;
    friend Value;

    Field() = default;

    std::string lookUp(const Schema& schema, std::string_view label, std::string_view path) {
        return place_.find(schema, label, path, *detail::describe<std::remove_const_t<T>>());
    }

    detail::FieldPlace place_{nullptr, 0, detail::kAccessTo<T>};
};

} // namespace gamekit::mods

#ifndef GAMEKIT_COMPILED
#include "field.ipp"
#endif
