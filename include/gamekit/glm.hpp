#pragma once

// Describes glm's vectors, quaternions and matrices. Needs glm 0.9.9 or later. Include it wherever they are state.

#include "values/fields.hpp"
#include "values/value_codec.hpp"

#include <glm/fwd.hpp>

#include <array>
#include <cstddef>
#include <tuple>

namespace gamekit {

namespace detail {

template <class Glm, glm::length_t Length>
constexpr auto glmFields() noexcept {
    if constexpr (Length == 1) {
        return std::tuple{field("x", &Glm::x)};
    } else if constexpr (Length == 2) {
        return std::tuple{field("x", &Glm::x), field("y", &Glm::y)};
    } else if constexpr (Length == 3) {
        return std::tuple{field("x", &Glm::x), field("y", &Glm::y), field("z", &Glm::z)};
    } else {
        return std::tuple{field("x", &Glm::x), field("y", &Glm::y), field("z", &Glm::z), field("w", &Glm::w)};
    }
}

} // namespace detail

/// A vector has the fields `x`, `y`, `z` and `w`, as far as it goes.
template <glm::length_t Length, class T, glm::qualifier Q>
inline constexpr auto fields<glm::vec<Length, T, Q>> = detail::glmFields<glm::vec<Length, T, Q>, Length>();

/// A quaternion has `x`, `y`, `z` and `w` in that order, however glm is told to store them.
template <class T, glm::qualifier Q>
inline constexpr auto fields<glm::qua<T, Q>> = detail::glmFields<glm::qua<T, Q>, 4>();

/// An aligned vector is seen as a packed one, since its spare lane would look like a member that `fields` forgets.
template <class T, glm::qualifier Q>
    requires(sizeof(glm::vec<3, T, Q>) > 3 * sizeof(T))
struct ValueCodec<glm::vec<3, T, Q>> {
    /// Drops the spare lane.
    static glm::vec<3, T, glm::packed_highp> encode(const glm::vec<3, T, Q>& vector) {
        return {vector.x, vector.y, vector.z};
    }

    /// Aligns it again.
    static glm::vec<3, T, Q> decode(const glm::vec<3, T, glm::packed_highp>& packed) {
        return {packed.x, packed.y, packed.z};
    }
};

/// A matrix is an array of its columns, which glm keeps private.
template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
struct ValueCodec<glm::mat<Columns, Rows, T, Q>> {
    /// What a matrix is seen as.
    using Vectors = std::array<glm::vec<Rows, T, Q>, std::size_t{Columns}>;

    /// Copies the columns out.
    static Vectors encode(const glm::mat<Columns, Rows, T, Q>& matrix) {
        Vectors columns{};
        for (glm::length_t column = 0; auto& vector : columns) {
            vector = matrix[column++];
        }
        return columns;
    }

    /// Copies the columns in.
    static glm::mat<Columns, Rows, T, Q> decode(const Vectors& columns) {
        glm::mat<Columns, Rows, T, Q> matrix{};
        for (glm::length_t column = 0; const auto& vector : columns) {
            matrix[column++] = vector;
        }
        return matrix;
    }
};

} // namespace gamekit
