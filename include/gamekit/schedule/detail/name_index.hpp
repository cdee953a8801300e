#pragma once

#include "../../core/detail/hash_index.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace gamekit::detail {

struct Named {
    std::string name;
};

/// Finds phases or systems by name. They must stay where they are.
class NameIndex {
public:
    [[nodiscard]] Named* find(std::string_view name) const noexcept {
        return items_.find(hashOf(name), [name](const Named* item) { return item->name == name; });
    }

    /// After this, `add` can't fail.
    void reserveMore() { items_.reserveMore(); }

    void add(Named& item) { items_.add(hashOf(item.name), &item); }
    void remove(Named& item) noexcept { items_.remove(hashOf(item.name), &item); }

private:
    static std::size_t hashOf(std::string_view name) noexcept { return std::hash<std::string_view>{}(name); }

    HashIndex<Named*> items_;
};

} // namespace gamekit::detail
