#pragma once

#include "../../../wire/wire_reader.hpp"
#include "../../notices.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/messages.hpp"
#include "../session/role.hpp"
#include "timeline.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::net::detail {

/// Where and why a guest's match ends. In good order, the host sends the checksum of the last state, and the guest ends
/// once its own agrees, after healing if need be. Trouble ends it at once.
class GuestEnding {
public:
    explicit GuestEnding(std::optional<std::uint64_t> endTick) noexcept : endTick_{endTick.value_or(kMaxTick)} {}

    /// The tick that this peer's match ends before.
    [[nodiscard]] std::uint64_t finish() const noexcept { return (std::min)(endTick_, last_ ? last_->tick : kMaxTick); }
    [[nodiscard]] const std::optional<Checkpoint>& last() const noexcept { return last_; }
    [[nodiscard]] bool isCompared() const noexcept { return compared_; }
    [[nodiscard]] bool hasTrouble() const noexcept { return trouble_.has_value(); }
    /// True once no more frames will come.
    [[nodiscard]] bool isNear() const noexcept { return trouble_ || farewell_; }

    /// The host quit, or is lost with no word.
    [[nodiscard]] bool isHostGone() const noexcept { return farewell_ ? hostQuit_ : hostLost_; }
    [[nodiscard]] bool hasFarewell() const noexcept { return farewell_.has_value(); }

    void loseHost(std::string_view reason) {
        hostLost_ = hostLost_ || !trouble_;
        fail(reason);
    }

    /// The first reason stands.
    void fail(std::string_view reason) {
        if (!trouble_) {
            trouble_ = reason;
        }
    }

    void readLast(WireReader& in) {
        if (const Checkpoint last = readCheckpoint(in); in.finish()) {
            last_ = last;
        }
    }

    void readGoodbye(WireReader& in) {
        if (const std::string_view reason = in.text(kMaxTextBytes); in.ok() && !farewell_) {
            farewell_ = printable(reason);
            hostQuit_ = in.left() != 0 && in.number(1) != 0;
        }
    }

    /// Compares the last state if the timeline has reached it, once for each time that it does.
    void compare(Timeline& timeline) {
        if (last_ && last_->tick == timeline.confirmed() && !std::exchange(compared_, true)) {
            timeline.compareLast(last_->checksum);
        }
    }

    void noteHealing() noexcept { compared_ = false; }

    /// Why the session must end now, if it must.
    [[nodiscard]] std::optional<std::string> reason(const std::optional<Timeline>& timeline) const {
        const bool finished = timeline && timeline->confirmed() >= finish();
        const bool agreed = finished && last_ && !timeline->desyncedAt();
        if (finished && timeline->confirmed() >= endTick_ && (agreed || trouble_)) {
            return kMatchOver;
        }
        const bool awaitsHealing = finished && last_ && !agreed && !trouble_;
        return farewell_ && !awaitsHealing ? farewell_ : trouble_;
    }

private:
    std::uint64_t endTick_;
    std::optional<Checkpoint> last_; // the host's
    bool compared_ = false;
    std::optional<std::string> farewell_; // the host's
    std::optional<std::string> trouble_;
    bool hostQuit_ = false;
    bool hostLost_ = false;
};

} // namespace gamekit::net::detail
