#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/detail/wording.hpp"
#include "../../../core/file_result.hpp"
#include "../../../values/detail/describe.hpp"
#include "../../../values/detail/value_text.hpp"
#include "../../file_limits.hpp"
#include "parse.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

// g++ 12 doesn't see that a Step takes its address back.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

/// Walks a parsed file and knows the path to where it is. Each check returns false after recording why.
class DocumentReader : Pinned {
public:
    /// One level of the path, for as long as it lives.
    class Step : Pinned {
    public:
        Step(DocumentReader& reader, std::string_view name) noexcept : Step{reader, name, kNamed} {}
        Step(DocumentReader& reader, std::size_t index) noexcept : Step{reader, {}, index} {}
        ~Step() { reader_->innermost_ = outer_; }

    private:
        friend DocumentReader;
        static constexpr std::size_t kNamed = ~std::size_t{0};

        Step(DocumentReader& reader, std::string_view name, std::size_t index) noexcept
            : reader_{&reader}, outer_{reader.innermost_}, name_{name}, index_{index}, depth_{reader.depth() + 1} {
            reader.innermost_ = this;
        }

        [[nodiscard]] std::string text() const {
            if (index_ != kNamed) {
                return join({"[", toText(index_), "]"});
            }
            const bool plain = !name_.empty() && name_.find_first_of(" .[]") == std::string_view::npos &&
                               inQuotes(name_).size() == name_.size() + 2;
            return plain ? join({outer_ != nullptr ? "." : "", name_}) : join({"[", inQuotes(name_), "]"});
        }

        DocumentReader* reader_;
        const Step* outer_;
        std::string_view name_;
        std::size_t index_;
        std::size_t depth_;
    };

    explicit DocumentReader(std::string_view source) noexcept : source_{source} {}

    [[nodiscard]] FileResult result() const { return FileResult{problem_}; }
    [[nodiscard]] std::size_t depth() const noexcept { return innermost_ != nullptr ? innermost_->depth_ : 0; }

    /// Records the first problem, at the current place.
    GAMEKIT_DETAIL_COLD bool refuse(Text cause) {
        if (problem_.empty()) {
            std::string path;
            for (const Step* step = innermost_; step != nullptr; step = step->outer_) {
                path.insert(0, step->text());
            }
            problem_ = join({source_, ", at ", path.empty() ? "the top level" : path, ": ", join(cause)});
        }
        return false;
    }

    bool refuseUnknown(const char* what, std::string_view name, const std::vector<std::string_view>& known) {
        return refuse({"unknown ", what, " ", inQuotes(name), suggestion(name, known)});
    }

    bool expect(bool matches, const Json& found, std::string_view expected) {
        return matches || refuse({"expected ", expected, ", but found ", summary(found)});
    }

    /// An object with no keys but these.
    bool expectObject(const Json& node, std::initializer_list<std::string_view> keys) {
        if (!expect(node.isObject(), node, "an object")) {
            return false;
        }
        std::optional<std::string_view> unknown; // the first by name, so that the order of the keys doesn't matter
        for (Json::Iterator member = node.begin(); member != node.end(); ++ ++member) {
            const std::string_view name = (*member).text();
            const auto isName = [&](std::string_view key) { return sameText(key, name); };
            if (std::none_of(keys.begin(), keys.end(), isName) && (!unknown || name < *unknown)) {
                unknown = name;
            }
        }
        return !unknown || refuseUnknown("key", *unknown, keys);
    }

    /// Calls `read(value)` if the object has the key. It searches from the start, so walk large ones with eachMember.
    template <class Read>
    bool ifPresent(const Json& object, std::string_view key, Read read) {
        const std::optional<Json> found = object.find(key);
        const Step step{*this, key};
        return !found || read(*found);
    }

    template <class Read>
    bool required(const Json& object, std::string_view key, Read read) {
        return object.contains(key) ? ifPresent(object, key, read) : refuse({"the key ", inQuotes(key), " is missing"});
    }

    /// Calls `read(name, value)` for each member of an object, in the order of their names.
    template <class Read>
    bool eachMember(const Json& node, Read read) {
        if (!expect(node.isObject(), node, "an object")) {
            return false;
        }
        const std::size_t first = names_.size();
        const ScopeExit forget{[&] { names_.truncate(first); }};
        listNames(node);
        for (std::size_t position = first; position < names_.size(); ++position) {
            const Json name = *names_[position];
            if (const Step step{*this, name.text()}; !read(name.text(), name.named())) {
                return false;
            }
        }
        return true;
    }

    /// Calls `read(index, value)` for each element of an array.
    template <class Read>
    bool eachElement(const Json& node, Read read) {
        if (!expect(node.isArray(), node, "an array")) {
            return false;
        }
        std::size_t index = 0;
        for (const Json element : node) {
            if (const Step step{*this, index}; !read(index, element)) {
                return false;
            }
            ++index;
        }
        return true;
    }

    /// A whole number from `lowest` to `highest`, as its two's complement. 1.0 counts as 1.
    bool readWhole(const Json& node, std::int64_t lowest, std::uint64_t highest, std::uint64_t& bits) {
        constexpr double firstInexact = 0x1p53;
        const bool isReal = node.kind() == Json::Kind::Real;
        const double real = isReal ? node.real() : 0;
        if (!expect(node.isNumber() && real == std::floor(real), node, "a whole number")) {
            return false;
        }
        if (std::fabs(real) < firstInexact) {
            bits = isReal ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real)) : node.integer();
            const bool negative = node.kind() != Json::Kind::Natural && static_cast<std::int64_t>(bits) < 0;
            if (negative ? static_cast<std::int64_t>(bits) >= lowest : bits <= highest) {
                return true;
            }
        } else if (real > static_cast<double>(lowest) && real < static_cast<double>(highest)) {
            return refuse({"a number this large loses digits with a point or an exponent; write it in digits alone"});
        }
        return refuse({summary(node), " is out of range; write a whole number from ", std::to_string(lowest), " to ",
                       toText(highest)});
    }

    /// A version that is at most `newest`. `owner` says whose it is.
    bool readVersion(const Json& node, const char* owner, std::uint32_t newest, std::uint64_t& version) {
        return readWhole(node, 0, UINT32_MAX, version) &&
               (version <= newest ||
                refuse({"the file has ", owner, " version ", toText(version), ", which is newer than this program's ",
                        toText(newest), "; open it with a newer release"}));
    }

    bool readFormatVersion(const Json& node) {
        std::uint64_t version = 0;
        return readVersion(node, "gamekit format", FILE_FORMAT_VERSION, version) &&
               (version != 0 || refuse({"gamekit's format versions start at 1"}));
    }

    /// A value as a message names it.
    static std::string summary(const Json& node) {
        if (node.isString()) {
            return join({"the string ", inQuotes(node.text())});
        }
        if (node.isArray()) {
            return join({"an array of ", toText(node.size())});
        }
        if (node.kind() == Json::Kind::Real) {
            const double number = node.real();
            return valueText(*describe<double>(), &number);
        }
        if (node.isNumber()) {
            return node.kind() == Json::Kind::Natural ? toText(node.integer()) : "-" + toText(0 - node.integer());
        }
        return node.isObject() ? "an object" : node.isNull() ? "null" : node.isTrue() ? "true" : "false";
    }

private:
    void listNames(const Json& object) {
        const auto less = [](Json::Iterator a, Json::Iterator b) {
            const std::string_view left = (*a).text();
            const std::string_view right = (*b).text();
            return left.empty() || right.empty() || left[0] == right[0] ? left < right
                                                                        : std::char_traits<char>::lt(left[0], right[0]);
        };
        const std::size_t first = names_.size();
        bool sorted = true;
        for (Json::Iterator name = object.begin(); name != object.end(); ++ ++name) {
            sorted = sorted && (names_.size() == first || less(names_.back(), name));
            names_.push_back(name);
        }
        if (!sorted) {
            std::sort(names_.begin() + first, names_.end(), less);
        }
    }

    std::string_view source_;
    const Step* innermost_ = nullptr;
    std::string problem_;
    Vector<Json::Iterator> names_; // of each object that eachMember is in
};

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic pop
#endif

} // namespace gamekit::detail
