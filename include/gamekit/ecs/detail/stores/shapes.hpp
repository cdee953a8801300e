#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/vector.hpp"
#include "store_record.hpp"

#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// A shape's digest is the sum of these, which is the same in every World.
inline std::uint64_t digestOfSpawnKey(const KeyBase& key) noexcept {
    Hasher hasher;
    hasher.add(key.label());
    return hasher.digest();
}

/// The stores that a set of spawn keys names, in registration order.
struct Shape {
    [[nodiscard]] bool has(const StoreRecord& record) const noexcept {
        bool found = false;
        for (const StoreRecord* each : stores) {
            found = found || each == &record;
        }
        return found;
    }

    Vector<StoreRecord*> stores;
    std::uint64_t digest = 0;
    bool direct = true; // all of them are
};

/// Numbers the shapes of a World for good. Shape 0 has no keys.
class Shapes {
public:
    [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(shapes_.size()) + 1; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT const Shape& operator[](std::uint32_t number) const noexcept {
        return number == 0 ? keyless_ : shapes_[number - 1];
    }

    [[nodiscard]] std::uint64_t digestOf(std::uint32_t number) const noexcept { return (*this)[number].digest; }

    /// The number of the shape with these stores, which are distinct and in any order.
    GAMEKIT_DETAIL_NOINLINE std::uint32_t numberOf(Vector<StoreRecord*> stores) {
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

    /// Call when a store has become direct, or stopped being so.
    void review() noexcept {
        for (Shape& shape : shapes_) {
            review(shape);
        }
    }

private:
    static void review(Shape& shape) noexcept {
        shape.direct = true;
        for (const StoreRecord* record : shape.stores) {
            shape.direct = shape.direct && record->isDirect();
        }
    }

    Shape keyless_;
    Vector<Shape> shapes_;
    HashIndex<std::uint32_t> index_;
};

} // namespace gamekit::detail
