#pragma once

#include "../../ecs/detail/ids/id_pool.hpp"
#include "../../values/detail/encoded.hpp"
#include "../../values/detail/number_parser.hpp"
#include "../../values/detail/scalars.hpp"
#include "../scalar.hpp"
#include "path.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace gamekit::detail {

/// Writes a Scalar over a value, or refuses and leaves the value as it was.
class ScalarWriter {
public:
    /// A typed id must be one of `ids`.
    ScalarWriter(const IdPool& ids, const TypeDescription& type, void* value) noexcept
        : ids_{&ids}, type_{&type}, value_{value} {}

    [[nodiscard]] Problem write(const reflection::Scalar& scalar) const {
        if (type_->kind != ValueKind::Coded) {
            return std::visit([this](const auto& content) { return take(content); }, scalar.content_);
        }
        Encoded standIn{*type_, value_, Encoded::ToOverwrite{}};
        if (Problem refusal = ScalarWriter{*ids_, standIn.type(), standIn.get()}.write(scalar)) {
            return refusal;
        }
        std::string why;
        return standIn.decodeInto(value_, why) ? Problem{} : problem<InvalidOperation>({why});
    }

private:
    [[nodiscard]] bool isInteger() const noexcept {
        return type_->kind == ValueKind::Signed || type_->kind == ValueKind::Unsigned;
    }
    [[nodiscard]] bool isReal() const noexcept {
        return type_->kind == ValueKind::Float || type_->kind == ValueKind::Double;
    }

    [[nodiscard]] Problem refuse(std::string_view given) const {
        return problem<InvalidOperation>({"the value is ", kindText(*type_), ", which can't take ", given});
    }

    template <class T>
    [[nodiscard]] Problem put(T content) const {
        writeAs(value_, content);
        return {};
    }

    [[nodiscard]] Problem take(bool truth) const {
        return type_->kind == ValueKind::Boolean ? put(truth) : refuse("a bool");
    }

    [[nodiscard]] Problem take(EntityId id) const {
        return type_->kind == ValueKind::Id ? put(id) : refuse("an EntityId");
    }

    [[nodiscard]] Problem take(std::int64_t number) const {
        return isReal() ? take(static_cast<double>(number))
                        : takeInteger(static_cast<std::uint64_t>(number), number < 0);
    }

    [[nodiscard]] Problem take(std::uint64_t number) const {
        return isReal() ? take(static_cast<double>(number)) : takeInteger(number, false);
    }

    [[nodiscard]] Problem takeInteger(std::uint64_t bits, bool negative) const {
        if (!isInteger()) {
            return refuse("a number");
        }
        const bool isSigned = type_->kind == ValueKind::Signed;
        const std::uint64_t most = highestInteger(*type_);
        if (negative ? !isSigned || ~bits > most : bits > most) {
            return problem<InvalidOperation>({negative ? "-" : "", toText(negative ? 0 - bits : bits),
                                              " is out of range; write a number from ", isSigned ? "-" : "",
                                              toText(isSigned ? most + 1 : 0), " to ", toText(most)});
        }
        writeInteger(*type_, value_, bits);
        return {};
    }

    [[nodiscard]] Problem take(double number) const {
        if (isInteger()) {
            if (number != std::trunc(number) || number < -0x1p63 || number >= 0x1p64) {
                return refuse("a fraction, or a number of that size");
            }
            return number < 0 ? take(static_cast<std::int64_t>(number)) : take(static_cast<std::uint64_t>(number));
        }
        if (type_->kind != ValueKind::Float) {
            return isReal() ? put(number) : refuse("a number");
        }
        return std::isfinite(number) && std::abs(number) >= kRoundsToInfiniteFloat
                   ? problem<InvalidOperation>({"the number is too large for a float"})
                   : put(static_cast<float>(number));
    }

    [[nodiscard]] Problem take(const std::string& text) const {
        if (type_->kind == ValueKind::String) {
            *static_cast<std::string*>(value_) = text;
            return {};
        }
        std::string names;
        for (std::size_t index = 0; index < type_->nameCount; ++index) {
            if (type_->names[index].name == text) {
                writeInteger(*type_, value_, type_->names[index].bits);
                return {};
            }
            names.append(index == 0 ? "" : ", ").append(type_->names[index].name);
        }
        return names.empty() ? refuse(join({"the text \"", text, "\""}))
                             : problem<InvalidOperation>({"the enum has no name \"", text, "\"; choose from: ", names});
    }

    [[nodiscard]] Problem take(const reflection::Typed& typed) const {
        if (type_->kind == ValueKind::String) {
            return take(typed.text);
        }
        std::string text = typed.text;
        text.erase(text.find_last_not_of(" \t\r\n") + 1).erase(0, text.find_first_not_of(" \t\r\n"));
        if (type_->kind == ValueKind::Id) {
            return takeIdText(text);
        }
        if (type_->kind == ValueKind::Boolean && (text == "true" || text == "false")) {
            return take(text == "true");
        }
        if (isReal() && (text == "NaN" || text == "Infinity" || text == "-Infinity")) { // as Value::text writes them
            using Limits = std::numeric_limits<double>;
            return take(text == "NaN" ? Limits::quiet_NaN() : (text == "Infinity" ? 1 : -1) * Limits::infinity());
        }
        const std::string_view digits = std::string_view{text}.substr(text.starts_with('+') ? 1 : 0);
        return isDecimal(digits) && !text.starts_with("+-") ? takeDecimal(digits) : take(text);
    }

    [[nodiscard]] Problem takeDecimal(std::string_view text) const {
        if (const auto number = integerFrom<std::uint64_t>(text)) {
            return take(*number);
        }
        if (const auto number = integerFrom<std::int64_t>(text); number && !isReal()) { // a real keeps the sign of -0
            return take(*number);
        }
        const double number = toDouble(text);
        if (isInteger() && std::abs(number) >= 0x1p53) { // it may have been rounded
            return refuse(join({"\"", text, "\"; write a number in its range, in digits alone"}));
        }
        return std::isfinite(number) ? take(number) : refuse("a number of that size");
    }

    [[nodiscard]] Problem takeIdText(std::string_view text) const {
        const auto index = integerFrom<std::uint32_t>(text.substr(0, text.find('v')));
        if (index && *index < ids_->indexCount() && ids_->isOccupied(*index) && toText(ids_->idAt(*index)) == text) {
            return take(ids_->idAt(*index));
        }
        return text == "null"
                   ? take(EntityId{})
                   : problem<StaleHandle>({"\"", text, "\" is no live member; type an id like 12v3, or null"});
    }

    const IdPool* ids_;
    const TypeDescription* type_;
    void* value_;
};

} // namespace gamekit::detail
