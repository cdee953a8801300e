#pragma once

#include "system_handle.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY SystemHandle SystemHandle::exclusive() const {
    require("SystemHandle::exclusive").exclusive = true;
    return *this;
}

GAMEKIT_DETAIL_BODY void SystemHandle::remove() const noexcept {
    if (isScheduled()) {
        graph_->removeSystem(*system_);
    }
}

GAMEKIT_DETAIL_BODY detail::ScheduledSystem& SystemHandle::require(const char* operation) const {
    if (!isScheduled()) {
        detail::fail<InvalidOperation>({operation}, "the system is in no schedule; add it again with addSystem");
    }
    graph_->requireIdle(operation);
    return *system_;
}

GAMEKIT_DETAIL_BODY SystemHandle SystemHandle::setCondition(const char* operation,
                                                            detail::ConditionCallback condition) const {
    std::swap(require(operation).condition, condition);
    return *this;
}

} // namespace gamekit
