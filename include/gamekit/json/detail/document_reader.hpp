#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "../file_limits.hpp"
#include "../file_result.hpp"
#include "parse.hpp"
#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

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
        if (!expect(node.is_object(), node, "an object")) {
            return false;
        }
        for (const auto& member : node.get_ref<const Json::object_t&>()) {
            if (std::find(keys.begin(), keys.end(), member.first) == keys.end()) {
                return refuseUnknown("key", member.first, keys);
            }
        }
        return true;
    }

    /// Calls `read(value)` if the object has the key.
    template <class Read>
    bool ifPresent(const Json& object, std::string_view key, Read read) {
        const auto found = object.find(key);
        const Step step{*this, key};
        return found == object.end() || read(*found);
    }

    template <class Read>
    bool required(const Json& object, std::string_view key, Read read) {
        return object.contains(key) ? ifPresent(object, key, read) : refuse({"the key ", inQuotes(key), " is missing"});
    }

    /// Calls `read(name, value)` for each member of an object, in the order of their names.
    template <class Read>
    bool eachMember(const Json& node, Read read) {
        if (!expect(node.is_object(), node, "an object")) {
            return false;
        }
        for (const auto& member : node.get_ref<const Json::object_t&>()) {
            if (const Step step{*this, member.first}; !read(member.first, member.second)) {
                return false;
            }
        }
        return true;
    }

    /// Calls `read(index, value)` for each element of an array.
    template <class Read>
    bool eachElement(const Json& node, Read read) {
        if (!expect(node.is_array(), node, "an array")) {
            return false;
        }
        for (std::size_t index = 0; index < node.size(); ++index) {
            if (const Step step{*this, index}; !read(index, node[index])) {
                return false;
            }
        }
        return true;
    }

    /// A whole number from `lowest` to `highest`, as its two's complement. 1.0 counts as 1.
    bool readWhole(const Json& node, std::int64_t lowest, std::uint64_t highest, std::uint64_t& bits) {
        constexpr double firstInexact = 0x1p53;
        const double real = node.is_number_float() ? node.get<double>() : 0;
        if (!expect(node.is_number() && real == std::floor(real), node, "a whole number")) {
            return false;
        }
        if (std::fabs(real) < firstInexact) {
            bits = node.is_number_unsigned() ? node.get<std::uint64_t>()
                                             : static_cast<std::uint64_t>(node.get<std::int64_t>());
            const bool negative = !node.is_number_unsigned() && static_cast<std::int64_t>(bits) < 0;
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

private:
    static std::string summary(const Json& node) {
        if (node.is_string()) {
            return join({"the string ", inQuotes(node.get_ref<const std::string&>())});
        }
        if (node.is_array()) {
            return join({"an array of ", toText(node.size())});
        }
        return node.is_object() ? "an object" : clipped(node.dump());
    }

    std::string_view source_;
    const Step* innermost_ = nullptr;
    std::string problem_;
};

} // namespace gamekit::detail
