#pragma once

// A parsed file, packed into about as many bytes as its text. A tree of nlohmann::json takes over ten times as many.
//
// Each value is a header and then its contents. The header is `8 * length of the contents + kind`, seven bits to a
// byte, so a reader steps over a value of any size at once. An array holds its elements, and an object a name and a
// value in turn.

#include "../../core/detail/unwind.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Converts a number as JSON spells it. strtod is given no decimal point, so the locale has no say.
inline double toDouble(std::string_view spelling) {
    constexpr long long farOutOfRange = 1LL << 60;
    std::size_t end = 0;
    std::size_t point = spelling.size();
    for (; end < spelling.size() && spelling[end] != 'e' && spelling[end] != 'E'; ++end) {
        point = spelling[end] == '.' ? end : point;
    }
    long long exponent = 0;
    if (end != spelling.size()) {
        exponent = std::strtoll(std::string{spelling.substr(end + 1)}.c_str(), nullptr, 10);
        exponent = exponent < -farOutOfRange ? -farOutOfRange : exponent;
    }
    std::string digits{spelling.substr(0, end)};
    if (point < end) {
        digits.erase(point, 1);
        exponent -= static_cast<long long>(end - point - 1);
    }
    digits += 'e';
    digits += std::to_string(exponent);
    return std::strtod(digits.c_str(), nullptr);
}

/// One value of a packed document, which must outlive it. Keep it by value.
class Json {
public:
    enum class Kind : std::uint8_t { Null, Boolean, Natural, Negative, Real, String, Array, Object };

    /// Steps through an array's elements, or through an object's names and values in turn.
    struct Iterator {
        Json operator*() const noexcept { return Json{at}; }
        Iterator& operator++() noexcept { return *this = Json{at}.end(); }
        bool operator==(const Iterator&) const = default;

        const char* at;
    };

    /// Null.
    Json() = default;

    explicit Json(const char* packed) noexcept : contents_{packed} {
        unsigned byte = 0x80;
        for (unsigned shift = 0; byte >= 0x80; shift += 7) {
            byte = static_cast<unsigned char>(*contents_++);
            header_ |= std::uint64_t{byte & 0x7FU} << shift;
        }
    }

    [[nodiscard]] Kind kind() const noexcept { return static_cast<Kind>(header_ % 8); }
    [[nodiscard]] bool isNull() const noexcept { return kind() == Kind::Null; }
    [[nodiscard]] bool isBoolean() const noexcept { return kind() == Kind::Boolean; }
    [[nodiscard]] bool isNumber() const noexcept { return kind() >= Kind::Natural && kind() <= Kind::Real; }
    [[nodiscard]] bool isString() const noexcept { return kind() == Kind::String; }
    [[nodiscard]] bool isArray() const noexcept { return kind() == Kind::Array; }
    [[nodiscard]] bool isObject() const noexcept { return kind() == Kind::Object; }

    [[nodiscard]] bool isTrue() const noexcept { return isBoolean() && !text().empty(); }

    /// A string's bytes.
    [[nodiscard]] std::string_view text() const noexcept { return {contents_, static_cast<std::size_t>(header_ / 8)}; }

    /// A Natural, or the two's complement of a Negative.
    [[nodiscard]] std::uint64_t integer() const noexcept {
        std::uint64_t bits = 0;
        for (const char byte : text()) {
            bits = (bits << 8) | static_cast<unsigned char>(byte);
        }
        return kind() == Kind::Negative ? ~bits : bits;
    }

    /// Any number.
    [[nodiscard]] double real() const {
        if (kind() != Kind::Real) {
            return kind() == Kind::Natural ? static_cast<double>(integer())
                                           : static_cast<double>(static_cast<std::int64_t>(integer()));
        }
        double number = 0;
        if (text().size() < sizeof number) {
            return toDouble(text());
        }
        std::memcpy(&number, contents_, sizeof number);
        return number;
    }

    [[nodiscard]] Iterator begin() const noexcept { return kind() >= Kind::Array ? Iterator{contents_} : end(); }
    [[nodiscard]] Iterator end() const noexcept { return {contents_ + text().size()}; }

    /// The value that follows this one, which is a name in an object.
    [[nodiscard]] Json named() const noexcept { return *end(); }

    /// Counts an array's elements or an object's members.
    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        for (Iterator item = begin(); item != end(); ++item) {
            ++count;
        }
        return isObject() ? count / 2 : count;
    }

    /// Searches an object from its start. Anything else has no members.
    [[nodiscard]] std::optional<Json> find(std::string_view key) const noexcept {
        for (Iterator member = begin(); isObject() && member != end();) {
            const Json name = *member;
            if (name.text() == key) {
                return name.named();
            }
            member = name.named().end();
        }
        return std::nullopt;
    }

    [[nodiscard]] bool contains(std::string_view key) const noexcept { return find(key).has_value(); }

private:
    const char* contents_ = nullptr;
    std::uint64_t header_ = 0;
};

/// Packs values in the order of a text.
class JsonPacker {
public:
    explicit JsonPacker(std::string& bytes) noexcept : bytes_{&bytes} {}

    void addNull() { add(Json::Kind::Null, {}); }
    void addBoolean(bool value) { addBits(Json::Kind::Boolean, value ? 1 : 0); }
    void addNatural(std::uint64_t value) { addBits(Json::Kind::Natural, value); }
    void addString(std::string_view text) { add(Json::Kind::String, text); }

    void addInteger(std::int64_t value) {
        const auto bits = static_cast<std::uint64_t>(value);
        value < 0 ? addBits(Json::Kind::Negative, ~bits) : addNatural(bits);
    }

    /// Keeps the spelling, if there is one, where that is shorter than the bits.
    void addReal(double value, std::string_view spelling = {}) {
        char bits[sizeof value];
        std::memcpy(bits, &value, sizeof value);
        const bool spelt = !spelling.empty() && spelling.size() < sizeof bits;
        add(Json::Kind::Real, spelt ? spelling : std::string_view{bits, sizeof bits});
    }

    /// Where the next value will start. That holds until the array or object around it is closed.
    [[nodiscard]] std::size_t offset() const noexcept { return bytes_->size(); }
    [[nodiscard]] Json at(std::size_t offset) const noexcept { return Json{bytes_->data() + offset}; }

    /// Starts an array or an object, and returns what `close` needs.
    std::size_t open() {
        bytes_->append(kUsualHeader, '\0');
        return offset();
    }

    void close(Json::Kind kind, std::size_t contents) {
        const Header header{kind, offset() - contents, kUsualHeader};
        if (header.size != kUsualHeader) {
            bytes_->insert(contents, header.size - kUsualHeader, '\0');
        }
        std::memcpy(bytes_->data() + contents - kUsualHeader, header.bytes, header.size);
    }

private:
    static constexpr std::size_t kUsualHeader = 2;

    struct Header {
        Header(Json::Kind kind, std::uint64_t length, std::size_t leastSize) noexcept {
            std::uint64_t rest = (8 * length) + static_cast<std::uint64_t>(kind);
            for (; rest >= 0x80 || size + 1 < leastSize; rest >>= 7) {
                bytes[size++] = static_cast<char>(rest | 0x80U);
            }
            bytes[size++] = static_cast<char>(rest);
        }

        char bytes[10] = {};
        std::size_t size = 0;
    };

    void add(Json::Kind kind, std::string_view contents) {
        const Header header{kind, contents.size(), 1};
        for (std::size_t byte = 0; byte < header.size; ++byte) {
            *bytes_ += header.bytes[byte];
        }
        *bytes_ += contents;
    }

    void addBits(Json::Kind kind, std::uint64_t bits) {
        char bytes[sizeof bits];
        std::size_t first = sizeof bits;
        for (; bits != 0; bits >>= 8) {
            bytes[--first] = static_cast<char>(bits);
        }
        add(kind, {bytes + first, sizeof bits - first});
    }

    std::string* bytes_;
};

/// Owns a packed document.
struct ParsedFile : Pinned {
    std::string bytes;
    Json root;
};

} // namespace gamekit::detail
