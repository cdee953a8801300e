#pragma once

#include "cues.hpp"

#include "../values/detail/value_audit.hpp"
#include "detail/session/cue_ledger.hpp"

#include <algorithm>

namespace gamekit::net {

GAMEKIT_DETAIL_BODY bool Cues::takesCues() const {
    if (world_ == nullptr || (!emitting_ && world_->isReplaying())) {
        return false;
    }
    detail::require(emitting_, "Cues::add", "no tick is running; add cues from the step function or its systems");
    guard().requireOutsideVisit({"Cues::add"});
    return true;
}

GAMEKIT_DETAIL_BODY bool Cues::requireWhole(const EventKeyBase& key, const gamekit::detail::TypeDescription& payload) {
    if (gamekit::detail::hasUnlistedMember(payload)) {
        gamekit::detail::failUnlistedMember({"Cues::add", &key}, payload, "payload");
    }
    return true;
}

GAMEKIT_DETAIL_BODY WireWriter Cues::beginCue() {
    return ledger_->beginCue();
}

GAMEKIT_DETAIL_BODY void Cues::endCue(const EventKeyBase& key, Publish publishAs) {
    using Note = gamekit::detail::DeclaredSystems::Note;
    struct LateCue : Note {
        Cues* cues;
        const EventKeyBase* key;
        Publish publishAs;
        detail::ByteView payload;
    };
    gamekit::detail::DeclaredSystems* const systems = guard().systems();
    if (systems == nullptr) {
        ledger_->endCue(tick_, key, publishAs);
        return;
    }
    const auto enter = [](const Note& note) {
        const auto& cue = static_cast<const LateCue&>(note);
        cue.cues->beginCue().raw(cue.payload);
        cue.cues->ledger_->endCue(cue.cues->tick_, *cue.key, cue.publishAs);
    };
    gamekit::detail::Arena& arena = systems->batch().payloads;
    const detail::ByteView written = ledger_->openPayload();
    std::byte* const kept = arena.allocate<std::byte>(written.size());
    std::copy(written.begin(), written.end(), kept);
    LateCue cue{{enter}, this, &key, publishAs, {kept, written.size()}};
    systems->deliverInOrder(*arena.moveIn(cue));
}

GAMEKIT_DETAIL_BODY void Cues::requireReadBack(WireReader& in, const EventKeyBase& key) {
    if (const FileResult result = in.finish(); !result) {
        detail::fail<InvalidOperation>({"Cues::add", &key}, {"the payload can't be read back ", result.message()});
    }
}

GAMEKIT_DETAIL_BODY void Cues::deliver(std::uint64_t confirmedTicks) {
    ledger_->settle(confirmedTicks, [&](const detail::Cue& cue, detail::CueFate fate) {
        using enum detail::CueFate;
        tick_ = cue.tick;
        EventScope& scope = fate == Predicted ? predicted_ : fate == Cancelled ? cancelled_ : confirmed_;
        cue.publish(scope, *cue.key, *world_, ledger_->payloadOf(cue));
    });
}

} // namespace gamekit::net
