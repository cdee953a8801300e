#pragma once

#include "shapes.hpp"

#include "../../../core/detail/hasher.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::uint64_t digestOfSpawnKey(const KeyBase& key) noexcept {
    Hasher hasher;
    hasher.add(key.label());
    return hasher.digest();
}

GAMEKIT_DETAIL_BODY bool Shape::has(const StoreRecord& record) const noexcept {
    bool found = false;
    for (const StoreRecord* each : stores) {
        found = found || each == &record;
    }
    return found;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::uint32_t Shapes::numberOf(Vector<StoreRecord*> stores) {
    std::uint64_t digest = 0;
    for (std::size_t next = 0; next < stores.size(); ++next) {
        digest += digestOfSpawnKey(stores[next]->key());
        for (std::size_t at = next; at > 0 && stores[at]->ordinal() < stores[at - 1]->ordinal(); --at) {
            std::swap(stores[at], stores[at - 1]);
        }
    }
    const std::size_t hash = hashOfNumber(digest);
    const std::uint32_t known =
        index_.find(hash, [&](std::uint32_t number) { return (*this)[number].stores == stores; });
    if (known != 0 || stores.empty()) {
        return known;
    }
    index_.reserveMore();
    review(shapes_.push_back({std::move(stores), digest}));
    index_.add(hash, size() - 1);
    return size() - 1;
}

GAMEKIT_DETAIL_BODY void Shapes::review() noexcept {
    for (Shape& shape : shapes_) {
        review(shape);
    }
}

GAMEKIT_DETAIL_BODY void Shapes::review(Shape& shape) noexcept {
    shape.direct = true;
    for (const StoreRecord* record : shape.stores) {
        shape.direct = shape.direct && record->isDirect();
    }
}

} // namespace gamekit::detail
