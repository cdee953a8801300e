#pragma once

#include "../../core/detail/fail.hpp"

#include <string>
#include <string_view>

namespace gamekit::detail {

/// Why a path or an edit was refused, kept as data so that a build without exceptions can go on.
struct Problem {
    /// False if there is none.
    explicit operator bool() const noexcept { return raiser != nullptr; }

    [[nodiscard]] std::string message(const char* operation, std::string_view path, EntityId member) const {
        return asMessage(join(
            {operation, "(\"", path, "\")", member ? " on entity " : "", member ? toText(member) : "", ": ", cause}));
    }

    void raiseIfAny(const char* operation, std::string_view path, EntityId member = {}) const {
        if (raiser != nullptr) {
            raiser(message(operation, path, member));
        }
    }

    void (*raiser)(const std::string& message) = nullptr;
    std::string cause;
};

template <class E>
Problem problem(Text cause) {
    return {[](const std::string& message) { raise<E>(message); }, join(cause)};
}

} // namespace gamekit::detail
