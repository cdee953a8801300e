#pragma once

#include "lifetime.hpp"

#include "compiler.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Lifetime::~Lifetime() {
    if (Record* const record = record_.load()) {
        record->ended = true;
        letGo(record);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Lifetime::Watch Lifetime::watch() const {
    if (record_.load() == nullptr) {
        offer(new Record);
    }
    return Watch{record_.load()};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Lifetime::Watch Lifetime::tryWatch() const noexcept {
    if (record_.load() == nullptr) {
        offer(new (std::nothrow) Record);
    }
    return Watch{record_.load()};
}

GAMEKIT_DETAIL_BODY void Lifetime::offer(Record* made) const noexcept {
    if (Record* none = nullptr; !record_.compare_exchange_strong(none, made)) {
        delete made;
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Lifetime::letGo(Record* record) noexcept {
    if (record != nullptr && --record->holders == 0) {
        delete record;
    }
}

} // namespace gamekit::detail
