#pragma once

#include "../core/detail/fail.hpp"
#include "../core/entity_id.hpp"
#include "../values/detail/encoded.hpp"
#include "../values/detail/value_text.hpp"
#include "detail/path.hpp"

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
struct ValueAccess;
}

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
    [[nodiscard]] Kind kind() const noexcept {
        using enum Kind;
        constexpr Kind byValueKind[] = {Opaque, Boolean, Signed,  Unsigned, Real,  Real,     String, Id,
                                        Record, Tuple,   Variant, Optional, Array, Sequence, Set,    Map};
        static_assert(sizeof byValueKind == static_cast<std::size_t>(detail::ValueKind::Coded));
        return type_ != nullptr ? byValueKind[static_cast<std::size_t>(type_->kind)] : Opaque;
    }

    /// How many parts it has.
    [[nodiscard]] std::size_t size() const {
        if (kind() == Kind::Variant) {
            return alternative() < alternativeCount() ? 1 : 0;
        }
        return type_ == nullptr ? 0 : type_->element != nullptr ? type_->count(address_) : type_->partCount;
    }

    /// At most `count` of its parts, from `first` on. Those of a hashed container are sorted.
    [[nodiscard]] std::vector<Value> parts(std::size_t first = 0, std::size_t count = SIZE_MAX) const {
        std::vector<Value> found;
        const bool listed = first < size() && type_->element != nullptr && type_->data == nullptr;
        const auto entries = listed ? detail::entriesOf(*type_, address_) : detail::Vector<detail::Entry>{};
        const auto twins = listed ? detail::twinNumbersOf(*type_, address_) : detail::TwinNumbers{};
        for (std::size_t index = first; index < size() && found.size() < count; ++index) {
            Value& added = found.emplace_back(part(index, listed ? entries[index] : detail::Entry{}));
            if (const auto twin = listed ? twins.find(entries[index].value) : twins.end(); twin != twins.end()) {
                const std::string suffix = '#' + detail::toText(twin->second);
                added.path_ += suffix;
                added.suffixSize_ = suffix.size();
            }
        }
        return found;
    }

    /// Which alternative a variant holds. 0 for any other kind.
    [[nodiscard]] std::size_t alternative() const { return kind() == Kind::Variant ? type_->alternative(address_) : 0; }

    /// How many alternatives a variant has. 0 for any other kind.
    [[nodiscard]] std::size_t alternativeCount() const noexcept {
        return kind() == Kind::Variant ? type_->partCount : 0;
    }

    /// All that `enumNames` lists for its type. Empty for any other type.
    [[nodiscard]] std::vector<std::string_view> enumNames() const {
        std::vector<std::string_view> names;
        for (std::size_t index = 0; type_ != nullptr && index < type_->nameCount; ++index) {
            names.push_back(type_->names[index].name);
        }
        return names;
    }

    /// On one line, for people: `{hp: 3, name: "Ada", job: miner, target: 12v3}`.
    [[nodiscard]] std::string text() const {
        if (type_ == nullptr) {
            return address_ != nullptr ? "(no description)" : "(absent)";
        }
        return detail::valueText(*type_, address_, {{"Value::text"}, tag_});
    }

    /// The value as a bool, a number, an enum, a std::string or an EntityId. Any number reads as a real one, and an
    /// optional or a variant as what it holds. Throws InvalidOperation for another kind, or a number that doesn't fit.
    template <class T>
    [[nodiscard]] T as() const {
        Value held = *this;
        while ((held.kind() == Kind::Optional || held.kind() == Kind::Variant) && held.size() != 0) {
            held = held.parts().front();
        }
        return held.convert<T>();
    }

private:
    friend detail::ValueAccess;

    Value(const detail::TypeDescription* type, const void* address, std::string path, std::size_t nameStart,
          std::uint32_t tag, std::shared_ptr<const detail::Encoded> standIn)
        : type_{type}, address_{address}, path_{std::move(path)}, nameStart_{nameStart}, tag_{tag},
          standIn_{std::move(standIn)} {
        while (type_ != nullptr && type_->kind == detail::ValueKind::Coded) {
            standIn_ = std::make_shared<const detail::Encoded>(*type_, address_);
            type_ = &standIn_->type();
            address_ = standIn_->get();
        }
    }

    [[nodiscard]] Value part(std::size_t index, detail::Entry entry) const {
        index = kind() == Kind::Variant ? alternative() : index;
        const detail::TypeDescription* const type =
            type_->element != nullptr ? type_->element : type_->parts[index].type;
        if (type_->element == nullptr) {
            entry.value = type_->parts[index].in(address_);
        } else if (type_->data != nullptr) {
            entry.value = static_cast<const std::byte*>(type_->data(address_)) + (index * type->size);
        }
        if (kind() == Kind::Record) {
            return {type, entry.value, detail::join({path_, ".", type_->parts[index].name}), path_.size() + 1,
                    tag_, standIn_};
        }
        const bool wraps = detail::isWrapper(*type_);
        const std::string inside = detail::isKeyed(*type_) ? detail::keyText(*type_, entry) : detail::toText(index);
        return {type,         entry.value, detail::join({path_, wraps ? "<" : "[", inside, wraps ? ">" : "]"}),
                path_.size(), tag_,        standIn_};
    }

    void require(bool holds, const char* wanted) const {
        if (!holds) {
            detail::problem<InvalidOperation>({"the value is ", type_ != nullptr ? detail::kindText(*type_) : "unknown",
                                               ", ", text(), ", which can't be read as ", wanted, "; check its kind"})
                .raiseIfAny("Value::as", path_);
        }
    }

    template <class T>
    [[nodiscard]] T convert() const {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<T>(convert<std::underlying_type_t<T>>());
        } else if constexpr (std::same_as<T, bool>) {
            require(kind() == Kind::Boolean, "a bool");
            return detail::readInteger(*type_, address_) != 0;
        } else if constexpr (std::integral<T>) {
            require(kind() == Kind::Signed || kind() == Kind::Unsigned, "an integer");
            const std::uint64_t bits = detail::readInteger(*type_, address_);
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
            return type_->kind == detail::ValueKind::Float ? static_cast<T>(detail::readAs<float>(address_))
                                                           : static_cast<T>(detail::readAs<double>(address_));
        } else if constexpr (std::same_as<T, EntityId>) {
            require(kind() == Kind::Id, "an EntityId");
            return detail::readAs<EntityId>(address_);
        } else {
            static_assert(std::same_as<T, std::string>, "read a bool, a number, an enum, a std::string or an EntityId");
            require(kind() == Kind::String, "a string");
            return detail::as<std::string>(address_);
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

namespace gamekit::detail {

struct ValueAccess {
    /// The whole value of a key.
    static reflection::Value make(const TypeDescription* type, const void* address, std::string_view prefix,
                                  const KeyBase& key, std::uint32_t tag) {
        return {type, address, join({prefix, key.label()}), prefix.size(), tag, nullptr};
    }

    /// Follows the rest of `path` from a key's whole value.
    static Problem follow(PathCursor cursor, std::string_view path, std::uint32_t tag, reflection::Value& found) {
        reflection::Value at{cursor.type, cursor.value, {}, 0, tag, nullptr};
        while (!cursor.rest.empty()) {
            cursor = {at.type_, at.address_, cursor.rest};
            if (Problem refusal = cursor.descend()) {
                return refusal;
            }
            at = {cursor.type, cursor.value, {}, 0, tag, at.standIn_};
        }
        at.path_ = path;
        found = std::move(at);
        return {};
    }
};

} // namespace gamekit::detail
