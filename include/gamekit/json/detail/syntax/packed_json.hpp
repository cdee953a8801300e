#pragma once

// A parsed file, packed into about as many bytes as its text. A tree of nlohmann::json takes over ten times as many.
//
// Each value is a header and then its contents. The header is `8 * length of the contents + kind`, seven bits to a
// byte, so a reader steps over a value of any size at once. An array holds its elements, and an object a name and a
// value in turn.

#include "../../../core/detail/compiler.hpp"
#include "../../../values/detail/number_parser.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Quicker than a call of memcmp, for the short names of a file.
inline bool sameText(std::string_view a, std::string_view b) noexcept {
    bool same = a.size() == b.size();
    for (std::size_t at = 0; same && at < a.size(); ++at) {
        same = a[at] == b[at];
    }
    return same;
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
        unsigned byte = static_cast<unsigned char>(*contents_++);
        header_ = byte & 0x7FU;
        for (unsigned shift = 7; byte >= 0x80; shift += 7) {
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
            if (sameText(name.text(), key)) {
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

/// Owns a packed document.
struct ParsedFile {
    std::unique_ptr<char[]> bytes;
    Json root;
};

/// Packs values in the order of a text.
class JsonPacker {
public:
    /// The bytes are not zeroed, so those that stay unused take no memory.
    explicit JsonPacker(std::size_t expectedBytes) : bytes_{new char[expectedBytes]}, capacity_{expectedBytes} {}

    void moveTo(ParsedFile& file) noexcept {
        file.root = at(0);
        file.bytes = std::move(bytes_);
    }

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
    [[nodiscard]] std::size_t offset() const noexcept { return size_; }
    [[nodiscard]] Json at(std::size_t offset) const noexcept { return Json{bytes_.get() + offset}; }

    /// Starts an array or an object, and returns what `close` needs.
    std::size_t open() {
        makeRoom(0);
        return size_ += kUsualHeader;
    }

    void close(Json::Kind kind, std::size_t contents) {
        const std::size_t length = size_ - contents;
        char header[kLongestHeader];
        const std::size_t size = writeHeader(header, kind, length, kUsualHeader);
        if (size == kUsualHeader) {
            std::memcpy(&bytes_[contents - kUsualHeader], header, kUsualHeader);
            return;
        }
        makeRoom(0);
        char* const start = &bytes_[contents - kUsualHeader];
        std::memmove(start + size, start + kUsualHeader, length);
        std::memcpy(start, header, size);
        size_ += size - kUsualHeader;
    }

private:
    static constexpr std::size_t kUsualHeader = 2;
    static constexpr std::size_t kLongestHeader = 10;

    static std::size_t writeHeader(char* out, Json::Kind kind, std::uint64_t length, std::size_t leastSize) noexcept {
        std::size_t size = 0;
        std::uint64_t rest = (8 * length) + static_cast<std::uint64_t>(kind);
        for (; rest >= 0x80 || size + 1 < leastSize; rest >>= 7) {
            out[size++] = static_cast<char>(rest | 0x80U);
        }
        out[size++] = static_cast<char>(rest);
        return size;
    }

    /// For a header and this many bytes.
    void makeRoom(std::size_t length) {
        if (capacity_ - size_ < kLongestHeader + length) [[unlikely]] {
            grow((2 * size_) + kLongestHeader + length);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void grow(std::size_t capacity) {
        std::unique_ptr<char[]> larger{new char[capacity]};
        std::memcpy(larger.get(), bytes_.get(), size_);
        bytes_ = std::move(larger);
        capacity_ = capacity;
    }

    void add(Json::Kind kind, std::string_view contents) {
        makeRoom(contents.size());
        char* out = &bytes_[size_];
        out += writeHeader(out, kind, contents.size(), 1);
        std::copy(contents.begin(), contents.end(), out);
        size_ = static_cast<std::size_t>(out - bytes_.get()) + contents.size();
    }

    void addBits(Json::Kind kind, std::uint64_t bits) {
        char bytes[sizeof bits];
        std::size_t first = sizeof bits;
        for (; bits != 0; bits >>= 8) {
            bytes[--first] = static_cast<char>(bits);
        }
        add(kind, {bytes + first, sizeof bits - first});
    }

    std::unique_ptr<char[]> bytes_;
    std::size_t size_ = 0;
    std::size_t capacity_;
};

} // namespace gamekit::detail
