#pragma once

#include "keys.hpp"

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit {

/// What becomes of a relation's sources when their target is disposed or removed.
enum class OnTargetGone : std::uint8_t {
    Unrelate, ///< They lose the relation.
    Dispose,  ///< They are disposed too.
};

/// Names a relation, in which each source member has at most one target member.
class RelationKey : public ComponentKeyBase {
public:
    /// The text is borrowed, so it must outlive the key.
    constexpr explicit RelationKey(std::string_view label, OnTargetGone onTargetGone = OnTargetGone::Unrelate) noexcept
        : ComponentKeyBase{label}, onTargetGone_{onTargetGone} {}

    /// A temporary string would leave the label dangling.
    template <std::same_as<std::string> Temporary>
    explicit RelationKey(Temporary&&, OnTargetGone = OnTargetGone::Unrelate) = delete;

    /// What was given at construction.
    [[nodiscard]] constexpr OnTargetGone onTargetGone() const noexcept { return onTargetGone_; }

private:
    OnTargetGone onTargetGone_;
};

} // namespace gamekit
