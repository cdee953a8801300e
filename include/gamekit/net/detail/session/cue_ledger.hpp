#pragma once

// The cues of the ticks that are not yet confirmed. A rollback voids the cues of the ticks that it undoes, and the new
// run appends its own. Each new cue then takes over from a void twin, if there is one, and so is not announced again.
// A void cue is cancelled only when its tick is confirmed: until then, another rollback may bring it back.

#include "../../../core/event_scope.hpp"
#include "../../../ecs/world.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <tuple>
#include <vector>

namespace gamekit::net::detail {

enum class CueFate : std::uint8_t { Predicted, Cancelled, Confirmed };

struct Cue {
    using Publish = void (*)(EventScope&, const EventKeyBase&, const World&, ByteView payload);

    std::uint64_t tick;
    std::uint64_t serial; // the order of emission
    const EventKeyBase* key;
    Publish publish;
    std::size_t start; // of the payload
    std::size_t size;
    bool stands = true; // the latest run of its tick emitted it
    bool announced = false;
};

class CueLedger {
public:
    [[nodiscard]] WireWriter beginCue() {
        payloads_.resize(used_);
        return WireWriter{payloads_};
    }

    /// What has been written since `beginCue`.
    [[nodiscard]] ByteView openPayload() const noexcept { return ByteView{payloads_}.subspan(used_); }

    void endCue(std::uint64_t tick, const EventKeyBase& key, Cue::Publish publish) {
        if (tick >= settled_) { // healing runs confirmed ticks again
            cues_.push_back({tick, nextSerial_++, &key, publish, used_, payloads_.size() - used_});
            used_ = payloads_.size();
        }
    }

    void undoFrom(std::uint64_t tick) noexcept {
        for (Cue& cue : cues_) {
            cue.stands = cue.stands && cue.tick < tick;
        }
    }

    /// Forgets every cue, and takes those from `tick` on as new.
    void restartAt(std::uint64_t tick) noexcept {
        cues_.clear();
        used_ = 0;
        settled_ = tick;
    }

    /// Calls `tell(cue, fate)` for all that is news, now that the ticks before `confirmed` are final.
    template <class Tell>
    void settle(std::uint64_t confirmed, Tell tell) {
        if (std::any_of(cues_.begin(), cues_.end(), [](const Cue& cue) { return !cue.stands; })) {
            pairTwins();
        }
        settled_ = (std::max)(settled_, confirmed);
        for (Cue& cue : cues_) {
            if (!cue.announced) {
                cue.announced = true;
                tell(cue, CueFate::Predicted);
            }
            if (cue.tick < settled_) {
                tell(cue, cue.stands ? CueFate::Confirmed : CueFate::Cancelled);
            }
        }
        dropSettled();
    }

    [[nodiscard]] ByteView payloadOf(const Cue& cue) const noexcept {
        return ByteView{payloads_}.subspan(cue.start, cue.size);
    }

private:
    [[nodiscard]] int compare(const Cue& a, const Cue& b) const noexcept {
        if (a.tick != b.tick || a.size != b.size) {
            return std::tie(a.tick, a.size) < std::tie(b.tick, b.size) ? -1 : 1;
        }
        if (a.key != b.key) {
            return std::less<>{}(a.key, b.key) ? -1 : 1;
        }
        return a.size == 0 ? 0 : std::memcmp(&payloads_[a.start], &payloads_[b.start], a.size);
    }

    void pairTwins() {
        std::sort(cues_.begin(), cues_.end(), [&](const Cue& a, const Cue& b) {
            const int order = compare(a, b);
            return order != 0 ? order < 0 : a.serial < b.serial;
        });
        // Among twins the void ones are the older, so they come first.
        for (std::size_t older = 0, newer = 0; newer < cues_.size(); ++newer) {
            while (older < newer &&
                   (cues_[older].stands || !cues_[older].announced || compare(cues_[older], cues_[newer]) != 0)) {
                ++older;
            }
            if (older < newer && cues_[newer].stands && !cues_[newer].announced) {
                std::swap(cues_[older].announced, cues_[newer].announced);
            }
        }
        std::erase_if(cues_, [](const Cue& cue) { return !cue.stands && !cue.announced; });
        std::sort(cues_.begin(), cues_.end(),
                  [](const Cue& a, const Cue& b) { return std::tie(a.tick, a.serial) < std::tie(b.tick, b.serial); });
    }

    void dropSettled() {
        std::erase_if(cues_, [&](const Cue& cue) { return cue.tick < settled_; });
        spare_.clear();
        spare_.reserve(payloads_.capacity());
        for (Cue& cue : cues_) {
            const ByteView payload = payloadOf(cue);
            cue.start = spare_.size();
            WireWriter{spare_}.raw(payload);
        }
        payloads_.swap(spare_);
        used_ = payloads_.size();
    }

    std::vector<Cue> cues_;
    Bytes payloads_;
    Bytes spare_;
    std::size_t used_ = 0;
    std::uint64_t nextSerial_ = 0;
    std::uint64_t settled_ = 0;
};

} // namespace gamekit::net::detail
