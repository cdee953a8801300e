#pragma once

#include "owned.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::shared_ptr<void> shareUntyped(void* object, void (*destroy)(void*)) {
    return {object, destroy};
}

} // namespace gamekit::detail
