#pragma once

#include "../core/entity_id.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gamekit::detail {
class Encoded;
struct Entry;
struct TypeDescription;
struct ValueAccess;
} // namespace gamekit::detail

namespace gamekit::reflection {

/// The shape of a value. An enum or a duration is the number that it holds, and a type with a codec what it encodes to.
enum class Kind : std::uint8_t {
    Opaque,   ///< Its key has no description, or there is no value.
    Boolean,  ///< A bool.
    Signed,   ///< An integer with a sign.
    Unsigned, ///< An integer without.
    Real,     ///< A float or a double.
    String,   ///< A std::string.
    Id,       ///< An EntityId, or a relation's target.
    Record,   ///< A struct. Its parts are `.name`.
    Tuple,    ///< A pair or a tuple. Its parts are `[0]` and so on.
    Variant,  ///< Its one part is `<N>`, for alternative N.
    Optional, ///< Its part, if it has one, is `<0>`.
    Array,    ///< Of fixed length. Its parts are `[0]` and so on.
    Sequence, ///< A vector, a deque or a list. Its parts are `[0]` and so on.
    Set,      ///< Its parts are `[element]`.
    Map,      ///< Its parts are `[key]`.
};

/// A view of a value of any type, or of a part of one. It is valid until the value changes.
class Value {
public:
    /// No value.
    Value() = default;

    /// False for no value.
    explicit operator bool() const noexcept { return address_ != nullptr; }

    /// The path that reads it, such as `hull.plates[2].hp`.
    [[nodiscard]] const std::string& path() const noexcept { return path_; }

    /// For a value from a list: the key's label, the field's name, or the step, such as `[2]`.
    [[nodiscard]] std::string_view name() const noexcept {
        return std::string_view{path_}.substr(nameStart_, path_.size() - nameStart_ - suffixSize_);
    }

    /// Its shape.
    [[nodiscard]] Kind kind() const noexcept;

    /// How many parts it has.
    [[nodiscard]] std::size_t size() const;

    /// At most `count` of its parts, from `first` on. Those of a hashed container are sorted.
    [[nodiscard]] std::vector<Value> parts(std::size_t first = 0, std::size_t count = SIZE_MAX) const;

    /// Which alternative a variant holds. 0 for any other kind.
    [[nodiscard]] std::size_t alternative() const;

    /// How many alternatives a variant has. 0 for any other kind.
    [[nodiscard]] std::size_t alternativeCount() const noexcept;

    /// All that `enumNames` lists for its type. Empty for any other type.
    [[nodiscard]] std::vector<std::string_view> enumNames() const;

    /// On one line, for people: `{hp: 3, name: "Ada", job: miner, target: 12v3}`.
    [[nodiscard]] std::string text() const;

    /// The value as a bool, a number, an enum, a std::string or an EntityId. Any number reads as a real one, and an
    /// optional or a variant as what it holds. Throws InvalidOperation for another kind, or a number that doesn't fit.
    template <class T>
    [[nodiscard]] T as() const {
        return innermost().convert<T>();
    }

private:
    friend detail::ValueAccess;

    Value(const detail::TypeDescription* type, const void* address, std::string path, std::size_t nameStart,
          std::uint32_t tag, std::shared_ptr<const detail::Encoded> standIn);

    [[nodiscard]] Value part(std::size_t index, detail::Entry entry) const;

    /// What is inside any optionals and variants.
    [[nodiscard]] Value innermost() const;

    [[nodiscard]] std::uint64_t integerBits() const noexcept;

    [[nodiscard]] double real() const noexcept;

    [[nodiscard]] EntityId id() const noexcept;

    void require(bool holds, const char* wanted) const;

    template <class T>
    [[nodiscard]] T convert() const {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<T>(convert<std::underlying_type_t<T>>());
        } else if constexpr (std::same_as<T, bool>) {
            require(kind() == Kind::Boolean, "a bool");
            return integerBits() != 0;
        } else if constexpr (std::integral<T>) {
            require(kind() == Kind::Signed || kind() == Kind::Unsigned, "an integer");
            const std::uint64_t bits = integerBits();
            const bool negative = kind() == Kind::Signed && static_cast<std::int64_t>(bits) < 0;
            const auto number = static_cast<T>(bits);
            require(static_cast<std::uint64_t>(number) == bits && (number < T{1} && number != T{0}) == negative,
                    "an integer of this size and sign");
            return number;
        } else if constexpr (std::floating_point<T>) {
            if (kind() == Kind::Signed || kind() == Kind::Unsigned) {
                return kind() == Kind::Signed ? static_cast<T>(convert<std::int64_t>())
                                              : static_cast<T>(convert<std::uint64_t>());
            }
            require(kind() == Kind::Real, "a number");
            return static_cast<T>(real());
        } else if constexpr (std::same_as<T, EntityId>) {
            require(kind() == Kind::Id, "an EntityId");
            return id();
        } else {
            static_assert(std::same_as<T, std::string>, "read a bool, a number, an enum, a std::string or an EntityId");
            require(kind() == Kind::String, "a string");
            return *static_cast<const std::string*>(address_);
        }
    }

    const detail::TypeDescription* type_ = nullptr;
    const void* address_ = nullptr;
    std::string path_;
    std::size_t nameStart_ = 0;
    std::size_t suffixSize_ = 0; // of the `#1` that tells it from an entry with the same key
    std::uint32_t tag_ = 0;
    std::shared_ptr<const detail::Encoded> standIn_; // what the address lies in, if a codec made it
};

} // namespace gamekit::reflection

#ifndef GAMEKIT_COMPILED
#include "value.ipp"
#endif
