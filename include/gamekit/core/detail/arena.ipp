#pragma once

#include "arena.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Arena::own(void* value, void (*destroy)(void*) noexcept) {
    ScopeExit undo{[&] { destroy(value); }};
    owned_.push_back({value, destroy});
    undo.dismiss();
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void Arena::discard(const void* value) noexcept {
    for (std::size_t position = owned_.size(); value != nullptr && position-- > 0;) {
        if (owned_[position].value == value) {
            owned_[position].destroy(std::exchange(owned_[position].value, nullptr));
            return;
        }
    }
}

GAMEKIT_DETAIL_BODY void Arena::discard(void* const* values, std::size_t count) noexcept {
    while (count-- > 0) {
        discard(values[count]);
    }
}

GAMEKIT_DETAIL_BODY void Arena::clear() noexcept {
    for (const Destructible& owned : owned_) {
        if (owned.value != nullptr) {
            owned.destroy(owned.value);
        }
    }
    owned_.clear();
    openChunks_ = 0;
    next_ = end_ = nullptr;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Arena::reserveChunk(std::size_t needed) {
    if (openChunks_ == chunks_.size() || chunks_.back().size < needed) {
        const std::size_t size = needed + (chunks_.empty() ? 0 : chunks_.back().size * 3 / 2);
        Chunk chunk{Buffer{size, alignof(std::max_align_t)}, size};
        (openChunks_ == chunks_.size() ? chunks_.push_back({}) : chunks_.back()) = std::move(chunk);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Arena::openChunk(std::size_t needed) {
    std::size_t chunk = openChunks_;
    while (chunk < chunks_.size() && chunks_[chunk].size < needed) {
        ++chunk;
    }
    if (chunk == chunks_.size()) {
        const std::size_t size = needed + (chunks_.empty() ? kFirstChunkBytes : chunks_.back().size * 3 / 2);
        chunks_.push_back({Buffer{size, alignof(std::max_align_t)}, size});
    }
    next_ = chunks_[chunk].memory.data();
    end_ = next_ + chunks_[chunk].size;
    openChunks_ = chunk + 1;
}

} // namespace gamekit::detail
