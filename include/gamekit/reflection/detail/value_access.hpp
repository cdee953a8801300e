#pragma once

#include "../value.hpp"
#include "path.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

struct ValueAccess {
    /// The whole value of a key or a part, whose name is its path from `nameStart` on.
    static reflection::Value make(const TypeDescription* type, const void* address, std::string_view path,
                                  std::size_t nameStart, std::uint32_t tag) {
        return {type, address, std::string{path}, nameStart, tag, nullptr};
    }

    /// Keeps what a value lies in, or its type, for as long as the value.
    static void keep(reflection::Value& value, const std::shared_ptr<const void>& holder) noexcept {
        if (!value.standIn_) {
            value.standIn_ = std::shared_ptr<const Encoded>{holder, nullptr};
        }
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
