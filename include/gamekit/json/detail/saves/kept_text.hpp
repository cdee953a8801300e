#pragma once

#include "../../../values/detail/describe.hpp"
#include "../../file_limits.hpp"
#include "../components/part_list.hpp"
#include "../components/value_writer.hpp"
#include "../syntax/packed_json.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// The key of the tables of kept references.
inline constexpr std::string_view kKeptRefs = "keptRefs";

inline bool isPartRole(std::string_view key) noexcept {
    return key == "class" || key == "context" || key == "local" || key == "effect";
}

/// The keys of a part's element that its kept text is without.
inline bool isBesideKeptText(std::string_view key) noexcept {
    return isPartRole(key) || key == kKeptRefs || key == kStandIn;
}

/// Writes parsed JSON again, spaced as ValueWriter does. Its calls return false for what no file may have.
class KeptText {
public:
    explicit KeptText(std::string& out) noexcept : out_{out}, values_{out, {}} {}

    /// `depth` is how many objects and arrays are open around the value.
    bool write(const Json& node, std::size_t depth) {
        if (node.isObject() || node.isArray()) {
            out_ += node.isObject() ? '{' : '[';
            const bool good = depth < MAX_FILE_NESTING && writeItems(node, depth + 1, "", false);
            out_ += node.isObject() ? '}' : ']';
            return good;
        }
        if (node.isString()) {
            values_.writeString(node.text(), depth);
        } else if (node.kind() == Json::Kind::Real) {
            const double number = node.real();
            values_.write(*describe<double>(), &number, depth);
        } else if (node.isNumber()) {
            out_ += node.kind() == Json::Kind::Natural ? std::to_string(node.integer())
                                                       : std::to_string(static_cast<std::int64_t>(node.integer()));
        } else {
            out_ += node.isNull() ? "null" : node.isTrue() ? "true" : "false";
        }
        return values_.problem() == nullptr;
    }

    /// What a part's element has beside its name, without braces. `separator` goes before the first.
    bool writeRestOfPart(const Json& element, std::size_t depth, const char* separator) {
        return element.isObject() && writeItems(element, depth, separator, true);
    }

private:
    bool writeItems(const Json& node, std::size_t depth, const char* separator, bool isPart) {
        bool good = true;
        for (Json::Iterator item = node.begin(); good && item != node.end(); ++item) {
            const Json first = *item;
            if (node.isObject()) {
                ++item;
            }
            if (!isPart || !isBesideKeptText(first.text())) {
                out_ += std::exchange(separator, ", ");
                if (node.isObject()) {
                    values_.writeKey(first.text());
                }
                good = write(*item, depth) && values_.problem() == nullptr;
            }
        }
        return good;
    }

    std::string& out_;
    ValueWriter values_;
};

} // namespace gamekit::detail
