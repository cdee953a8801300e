#pragma once

// A type's functions are plain pointers with no context, which keeps them cheap for every other type. So a type that is
// made at run time picks its own from tables, which have one function for each size, offset and number of a type.

#include <cstddef>
#include <cstring>
#include <utility>

namespace gamekit::detail {

/// Sizes and offsets are multiples of this.
inline constexpr std::size_t kMadeGrain = 4;

template <std::size_t Offset>
const void* partAtOffset(const void* whole) {
    return static_cast<const std::byte*>(whole) + Offset;
}

template <std::size_t Offset>
void* openAtOffset(void* whole) {
    return static_cast<std::byte*>(whole) + Offset;
}

template <std::size_t Size, class Source>
void copyOfSize(void* place, Source* source) {
    std::memmove(place, source, Size);
}

template <void (*Construct)(std::size_t, void*), std::size_t Number>
void constructNumbered(void* place) {
    Construct(Number, place);
}

/// By offset in grains.
template <class Grains>
struct OffsetTable;

template <std::size_t... Grains>
struct OffsetTable<std::index_sequence<Grains...>> {
    static constexpr const void* (*kIn[])(const void*) = {&partAtOffset<Grains * kMadeGrain>...};
    static constexpr void* (*kOpen[])(void*) = {&openAtOffset<Grains * kMadeGrain>...};
};

/// By size in grains, less one.
template <class Grains>
struct SizeTable;

template <std::size_t... Grains>
struct SizeTable<std::index_sequence<Grains...>> {
    static constexpr void (*kCopy[])(void*, const void*) = {&copyOfSize<(Grains + 1) * kMadeGrain, const void>...};
    static constexpr void (*kMove[])(void*, void*) = {&copyOfSize<(Grains + 1) * kMadeGrain, void>...};
};

/// By the number of a type.
template <void (*Construct)(std::size_t, void*), class Numbers>
struct ConstructorTable;

template <void (*Construct)(std::size_t, void*), std::size_t... Numbers>
struct ConstructorTable<Construct, std::index_sequence<Numbers...>> {
    static constexpr void (*kConstruct[])(void*) = {&constructNumbered<Construct, Numbers>...};
};

} // namespace gamekit::detail
