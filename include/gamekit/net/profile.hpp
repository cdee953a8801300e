#pragma once

#include "../wire/wire_format.hpp"
#include "detail/basics.hpp"

#include <concepts>
#include <optional>
#include <string>

namespace gamekit::net {

class Profile;

namespace detail {
inline Bytes& bytesOf(Profile& profile) noexcept;
} // namespace detail

/// What a player brings to a match, such as a name and a hero: one value of any describable type, or nothing.
class Profile {
public:
    /// Holds nothing.
    Profile() = default;

    /// Holds a copy. Throws CapacityExceeded if it takes more than kMaxProfileBytes.
    template <class T>
        requires(!std::same_as<T, Profile> && gamekit::detail::Describable<T>)
    Profile(const T& value) {
        write(*gamekit::detail::describe<T>(), gamekit::detail::addressOf(value));
    }

    /// Holds a `std::string`.
    Profile(const char* text) : Profile{std::string{text}} {}

    /// The value, or nothing if it holds no `T`. It comes from another machine, so check its ranges.
    template <gamekit::detail::Describable T>
    [[nodiscard]] std::optional<T> as() const {
        T value{};
        if (!read(*gamekit::detail::describe<T>(), gamekit::detail::addressToWrite(value))) {
            return std::nullopt;
        }
        return value;
    }

private:
    friend detail::Bytes& detail::bytesOf(Profile& profile) noexcept;

    void write(const gamekit::detail::TypeDescription& type, const void* value);
    [[nodiscard]] bool read(const gamekit::detail::TypeDescription& type, void* value) const;

    detail::Bytes bytes_; // the type's fingerprint, and the value
};

inline detail::Bytes& detail::bytesOf(Profile& profile) noexcept {
    return profile.bytes_;
}

} // namespace gamekit::net

#ifndef GAMEKIT_COMPILED
#include "profile.ipp"
#endif
