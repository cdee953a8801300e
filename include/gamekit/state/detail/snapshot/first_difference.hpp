#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../values/detail/value_diff.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Of the differences that the sections of two snapshots report, the first with the lowest index.
class FirstDifference {
public:
    [[nodiscard]] bool isFound() const noexcept { return found_; }

    /// Only a difference below this still counts. kNoIndex until one is found in a member.
    [[nodiscard]] std::uint32_t index() const noexcept { return index_; }

    [[nodiscard]] std::string_view key() const noexcept { return key_; }
    [[nodiscard]] ValueDifference& what() noexcept { return what_; }

    void report(std::uint32_t at, std::string_view label, ValueDifference difference) {
        if (at < index_ || !found_) {
            found_ = true;
            index_ = at;
            key_ = label;
            what_ = std::move(difference);
        }
    }

    /// Empty text stands for something absent.
    void compare(std::uint32_t at, std::string_view field, std::string_view left, std::string_view right) {
        if (left != right) {
            report(at, {}, {std::string{field}, shown(left), shown(right)});
        }
    }

    void compare(std::uint32_t at, std::string_view field, EntityId left, EntityId right) {
        if (IdBits::untagged(left) != IdBits::untagged(right)) {
            report(at, {}, {std::string{field}, shown(left), shown(right)});
        }
    }

    static std::string shown(EntityId id) { return id ? toText(id) : kAbsentText; }

private:
    static std::string shown(std::string_view text) { return std::string{text.empty() ? kAbsentText : text}; }

    bool found_ = false;
    std::uint32_t index_ = kNoIndex;
    std::string_view key_;
    ValueDifference what_;
};

} // namespace gamekit::detail
