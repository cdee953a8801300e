#pragma once

#include "../core/entity_id.hpp"
#include "detail/short_list.hpp"

#include <cstddef>

namespace gamekit::spatial {

namespace detail {
template <class Scalar, std::size_t N>
class Layers;
}

/// The answer to a search: a range of ids. It is a value, which outlives updates and its Grid.
class Found {
public:
    /// The first id.
    [[nodiscard]] const EntityId* begin() const noexcept { return ids_.data(); }

    /// Past the last id.
    [[nodiscard]] const EntityId* end() const noexcept { return ids_.data() + ids_.size(); }

    /// How many members were found.
    [[nodiscard]] std::size_t size() const noexcept { return ids_.size(); }

    /// True if none was found.
    [[nodiscard]] bool empty() const noexcept { return ids_.size() == 0; }

    /// The first id, or a null id if there is none.
    [[nodiscard]] EntityId first() const noexcept { return empty() ? EntityId{} : *begin(); }

private:
    template <class Scalar, std::size_t N>
    friend class detail::Layers;

    detail::ShortList<EntityId> ids_;
};

} // namespace gamekit::spatial
