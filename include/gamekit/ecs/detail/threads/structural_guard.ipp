#pragma once

#include "structural_guard.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY bool StructuralGuard::keepsCommandsFor(const KeyBase* key) const noexcept {
    bool kept = false;
    for (const KeyBase* each : keptKeys_) {
        kept = kept || each == key;
    }
    return kept;
}

GAMEKIT_DETAIL_BODY void StructuralGuard::requireOutsideVisit(const Site& site) const {
    if (systems_ != nullptr ? systems_->isVisiting() : workers_ != nullptr) {
        failInVisit(site);
    }
}

GAMEKIT_DETAIL_BODY void StructuralGuard::requireNoDeclarations(const Site& site) const {
    if (systems_ != nullptr) {
        systems_->refuse(site, DeclaredSystems::kDeclareNone);
    }
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void StructuralGuard::failShared(const Site& site) const {
    requireNoDeclarations(site);
    failInVisit(site);
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void StructuralGuard::failInVisit(const Site& site) {
    fail<InvalidOperation>(site, "other threads are reading the World during eachParallel; do this outside it");
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void StructuralGuard::failHeld(const Site& site, const char* subject,
                                                                       const char* remedy) const {
    if (dropping_ && !keepsCommandsFor(site.key)) {
        remedy = "deferred commands are dropped in a restore, a load or World::dispose, so do it afterwards";
    }
    fail<InvalidOperation>(site, {subject, " ", situation(), "; ", remedy, otherRemedy()});
}

GAMEKIT_DETAIL_BODY const char* StructuralGuard::situation() const noexcept {
    if (holds(Reason::Query) || locks_ == 0) {
        return "during a query";
    }
    if (holds(Reason::Flush)) {
        return "during a flush";
    }
    return holds(Reason::Callback) ? "during an observer, a restore or a component's constructor or destructor"
                                   : "during a phase";
}

GAMEKIT_DETAIL_BODY const char* StructuralGuard::otherRemedy() const noexcept {
    const bool onlyPhases = holds(Reason::Phase) && !holds(Reason::Query) && !isFlushing() && !isCallingBack();
    return onlyPhases && systems_ == nullptr ? ", or make the system exclusive" : "";
}

} // namespace gamekit::detail
