#pragma once

#include "system_handle.hpp"

#include "detail/group_run.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY SystemHandle SystemHandle::exclusive() const {
    constexpr const char* kOperation = "SystemHandle::exclusive";
    detail::ScheduledSystem& system = require(kOperation);
    if (system.declares) {
        detail::fail<InvalidOperation>({kOperation}, "the system declares keys, but an exclusive one runs alone and "
                                                     "may use any; leave out `reads` and `writes`");
    }
    system.exclusive = true;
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

GAMEKIT_DETAIL_BODY SystemHandle SystemHandle::declare(const char* operation,
                                                       std::initializer_list<const KeyBase*> keys,
                                                       detail::KeyAccess access) const {
    detail::ScheduledSystem& system = require(operation);
    if (system.exclusive) {
        detail::fail<InvalidOperation>({operation},
                                       "an exclusive system runs alone and may use any key; leave this call out");
    }
    system.uses.reserveMore(keys.size());
    for (const KeyBase* key : keys) {
        detail::KeyUse* use = system.uses.begin();
        while (use != system.uses.end() && use->key != key) {
            ++use;
        }
        if (use == system.uses.end()) {
            system.uses.push_back({key, access});
        } else if (access == detail::KeyAccess::Write) {
            use->access = access;
        }
    }
    system.declares = true;
    ++system.phase->revision;
    graph_->runGroup = &detail::GroupRun::run;
    return *this;
}

GAMEKIT_DETAIL_BODY SystemHandle SystemHandle::setCondition(const char* operation,
                                                            detail::ConditionCallback condition) const {
    std::swap(require(operation).condition, condition);
    return *this;
}

} // namespace gamekit
