#pragma once

#include "lifecycle.hpp"

namespace model::naive {

class TeardownQueue {
public:
    void add(EntityPtr entity) { entries_.push_back(std::move(entity)); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    void flush() {
        refuse(when(flushing_ != 0, Invalid));
        const Raised flushing{flushing_};
        Errors errors;
        std::ptrdiff_t refused = 0;
        for (std::size_t count = entries_.size(); count != 0; --count) {
            const EntityPtr entity = *(entries_.begin() + refused);
            errors.run([&] { entity->dispose(); });
            if (entity->isDying()) {
                entries_.erase(entries_.begin() + refused);
            } else {
                ++refused;
            }
        }
        errors.rethrow();
    }

private:
    std::vector<EntityPtr> entries_;
    int flushing_ = 0;
};

} // namespace model::naive
