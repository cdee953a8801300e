#pragma once

#include "value.hpp"

#include "../core/detail/fail.hpp"
#include "../values/detail/encoded.hpp"
#include "../values/detail/value_text.hpp"
#include "detail/path.hpp"

namespace gamekit::reflection {

GAMEKIT_DETAIL_BODY Kind Value::kind() const noexcept {
    using enum Kind;
    constexpr Kind byValueKind[] = {Opaque, Boolean, Signed,  Unsigned, Real,  Real,     String, Id,
                                    Record, Tuple,   Variant, Optional, Array, Sequence, Set,    Map};
    static_assert(sizeof byValueKind == static_cast<std::size_t>(detail::ValueKind::Coded));
    return type_ != nullptr ? byValueKind[static_cast<std::size_t>(type_->kind)] : Opaque;
}

GAMEKIT_DETAIL_BODY std::size_t Value::size() const {
    if (kind() == Kind::Variant) {
        return alternative() < alternativeCount() ? 1 : 0;
    }
    return type_ == nullptr ? 0 : type_->element != nullptr ? type_->count(address_) : type_->partCount;
}

GAMEKIT_DETAIL_BODY std::vector<Value> Value::parts(std::size_t first, std::size_t count) const {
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

GAMEKIT_DETAIL_BODY std::size_t Value::alternative() const {
    return kind() == Kind::Variant ? type_->alternative(address_) : 0;
}

GAMEKIT_DETAIL_BODY std::size_t Value::alternativeCount() const noexcept {
    return kind() == Kind::Variant ? type_->partCount : 0;
}

GAMEKIT_DETAIL_BODY std::vector<std::string_view> Value::enumNames() const {
    std::vector<std::string_view> names;
    for (std::size_t index = 0; type_ != nullptr && index < type_->nameCount; ++index) {
        names.push_back(type_->names[index].name);
    }
    return names;
}

GAMEKIT_DETAIL_BODY std::string Value::text() const {
    if (type_ == nullptr) {
        return address_ != nullptr ? "(no description)" : "(absent)";
    }
    return detail::valueText(*type_, address_, {{"Value::text"}, tag_});
}

GAMEKIT_DETAIL_BODY Value::Value(const detail::TypeDescription* type, const void* address, std::string path,
                                 std::size_t nameStart, std::uint32_t tag,
                                 std::shared_ptr<const detail::Encoded> standIn)
    : type_{type}, address_{address}, path_{std::move(path)}, nameStart_{nameStart}, tag_{tag},
      standIn_{std::move(standIn)} {
    while (type_ != nullptr && type_->kind == detail::ValueKind::Coded) {
        standIn_ = std::make_shared<const detail::Encoded>(*type_, address_);
        type_ = &standIn_->type();
        address_ = standIn_->get();
    }
}

GAMEKIT_DETAIL_BODY Value Value::part(std::size_t index, detail::Entry entry) const {
    index = kind() == Kind::Variant ? alternative() : index;
    const detail::TypeDescription* const type = type_->element != nullptr ? type_->element : type_->parts[index].type;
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

GAMEKIT_DETAIL_BODY Value Value::innermost() const {
    Value held = *this;
    while ((held.kind() == Kind::Optional || held.kind() == Kind::Variant) && held.size() != 0) {
        held = held.parts().front();
    }
    return held;
}

GAMEKIT_DETAIL_BODY std::uint64_t Value::integerBits() const noexcept {
    return detail::readInteger(*type_, address_);
}

GAMEKIT_DETAIL_BODY double Value::real() const noexcept {
    return type_->kind == detail::ValueKind::Float ? static_cast<double>(detail::readAs<float>(address_))
                                                   : detail::readAs<double>(address_);
}

GAMEKIT_DETAIL_BODY EntityId Value::id() const noexcept {
    return detail::readAs<EntityId>(address_);
}

GAMEKIT_DETAIL_BODY void Value::require(bool holds, const char* wanted) const {
    if (!holds) {
        detail::problem<InvalidOperation>({"the value is ", type_ != nullptr ? detail::kindText(*type_) : "unknown",
                                           ", ", text(), ", which can't be read as ", wanted, "; check its kind"})
            .raiseIfAny("Value::as", path_);
    }
}

} // namespace gamekit::reflection
