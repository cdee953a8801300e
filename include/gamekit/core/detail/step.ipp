#pragma once

#include "step.hpp"

#include <utility>

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY InStep::InStep(std::uint64_t number, Vector<LooseEnd>* looseEnds) noexcept
    : number_{number}, looseEnds_{looseEnds} {
    if (number_ != 0) {
        const SpinLock::Hold hold{&lock};
        earlier_ = latest.exchange(this);
    }
}

GAMEKIT_DETAIL_BODY InStep::~InStep() {
    if (number_ != 0) {
        const SpinLock::Hold hold{&lock};
        std::atomic<InStep*>* link = &latest;
        while (*link != this) {
            link = &link->load()->earlier_;
        }
        *link = earlier_.load();
    }
}

GAMEKIT_DETAIL_BODY std::uint64_t InStep::current() noexcept {
    if (latest == nullptr) {
        return 0;
    }
    const SpinLock::Hold hold{&lock};
    const ThreadId caller = thisThread();
    for (const InStep* each = latest; each != nullptr; each = each->earlier_) {
        if (each->thread_ == caller) {
            return each->number_;
        }
    }
    return 0;
}

GAMEKIT_DETAIL_BODY void InStep::note(LooseEnd end) {
    if (const std::uint64_t step = current(); step != 0) {
        const SpinLock::Hold hold{&lock};
        for (const InStep* each = latest; each != nullptr; each = each->earlier_) {
            if (each->number_ == step && each->looseEnds_ != nullptr) {
                each->looseEnds_->push_back(std::move(end));
                return;
            }
        }
    }
}

} // namespace gamekit::detail
