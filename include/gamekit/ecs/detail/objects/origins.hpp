#pragma once

#include "../../../core/detail/shared_callback.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../fwd.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace gamekit::detail {

using Dresser = SharedCallback<Entity&>;

/// What a member keeps of its definition: the name, and how to dress a new object.
struct Origin {
    void dress(Entity& entity, FirstError& errors) const {
        for (const Dresser& dresser : dressers) {
            errors.run([&] { dresser(entity); });
        }
    }

    std::string name;
    Vector<Dresser> dressers;
};

/// The definitions that a World's members came from, numbered from 1. They outlive the Definitions that made them.
class Origins {
public:
    using List = Vector<std::shared_ptr<const Origin>>;

    [[nodiscard]] const List& list() const noexcept { return list_; }
    [[nodiscard]] const Origin* find(std::uint32_t number) const noexcept {
        return number != 0 ? list_[number - 1].get() : nullptr;
    }

    std::uint32_t numberOf(const std::shared_ptr<const Origin>& origin) {
        if (2 * list_.size() >= byName_.size()) {
            Vector<std::uint32_t> larger(16 + (4 * list_.size()));
            byName_.swap(larger);
            for (std::uint32_t number = 1; number <= list_.size(); ++number) {
                placeOf(*find(number)) = number;
            }
        }
        std::uint32_t& number = placeOf(*origin);
        if (number == 0) {
            list_.push_back(origin);
            number = static_cast<std::uint32_t>(list_.size());
        }
        return number;
    }

private:
    /// The place that has the number of an equal origin, or else the empty one where it belongs.
    std::uint32_t& placeOf(const Origin& origin) noexcept {
        for (std::size_t hash = std::hash<std::string_view>{}(origin.name);; ++hash) {
            std::uint32_t& number = byName_[hash % byName_.size()];
            if (number == 0 || (find(number)->name == origin.name && find(number)->dressers == origin.dressers)) {
                return number;
            }
        }
    }

    List list_;
    Vector<std::uint32_t> byName_; // open addressing
};

} // namespace gamekit::detail
