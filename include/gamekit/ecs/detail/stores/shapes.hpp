#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/vector.hpp"
#include "store_record.hpp"

#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// A shape's digest is the sum of these, which is the same in every World.
std::uint64_t digestOfSpawnKey(const KeyBase& key) noexcept;

/// The stores that a set of spawn keys names, in registration order.
struct Shape {
    [[nodiscard]] bool has(const StoreRecord& record) const noexcept;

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
    std::uint32_t numberOf(Vector<StoreRecord*> stores);

    /// Call when a store has become direct, or stopped being so.
    void review() noexcept;

private:
    static void review(Shape& shape) noexcept;

    Shape keyless_;
    Vector<Shape> shapes_;
    HashIndex<std::uint32_t> index_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "shapes.ipp"
#endif
