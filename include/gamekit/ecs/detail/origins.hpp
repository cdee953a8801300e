#pragma once

#include "../../core/detail/shared_callback.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../fwd.hpp"

#include <cstdint>
#include <memory>
#include <string>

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
        std::uint32_t number = 0;
        for (const std::shared_ptr<const Origin>& known : list_) {
            ++number;
            if (known->name == origin->name && known->dressers == origin->dressers) {
                return number;
            }
        }
        list_.push_back(origin);
        return number + 1;
    }

private:
    List list_;
};

} // namespace gamekit::detail
