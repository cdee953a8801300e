#pragma once

// How the inspector sees a session or a replay. It includes nothing of net/: a game that has either includes that.

#include "../../core/entity_id.hpp"
#include "../../core/scoped_subscription.hpp"

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace gamekit::net {
struct DesyncReport;
}

namespace gamekit::detail {
/// net/notices.hpp gives it the key that a notice is published under.
template <class Notice>
struct NoticeKey;
} // namespace gamekit::detail

namespace gamekit::imgui::detail {

template <class T>
concept SessionLike = requires(T& session) {
    session.events();
    session.stats().rollbacks;
    { session.tick() } -> std::same_as<std::uint64_t>;
};

template <class T>
concept ReplayLike = requires(T& replay) {
    replay.events();
    replay.seek(replay.firstTick());
    { replay.tick() } -> std::same_as<std::uint64_t>;
};

/// What the session tab shows of a net::PeerStatus.
struct PeerFigures {
    std::string name;
    double roundTripSeconds;
    float joinProgress;
};

/// What the session tab shows of net::Stats.
struct SessionFigures {
    double roundTripSeconds;
    std::uint64_t inputDelay;
    std::uint64_t rollbacks;
    std::uint64_t replayedTicks;
    std::uint64_t lateInputs;
    std::uint64_t desyncs;
    std::uint64_t bytesSent;
    std::uint64_t bytesReceived;
    std::vector<PeerFigures> peers{};
};

/// What is shown of a net::DesyncReport.
struct Desync {
    std::string message;
    EntityId member; // may be null, or an id of another machine
};

/// A session or a replay, which keeps the time in the timeline's place.
struct Leader {
    ScopedSubscription desyncs; // it ends with the session or the replay, and the rest then dangles
    std::function<std::uint64_t()> tick;

    // Only a session has this.
    std::function<SessionFigures()> figures{};

    // Only a replay has these.
    std::function<std::uint64_t()> firstTick{};
    std::function<std::uint64_t()> endTick{};
    std::function<void(std::uint64_t)> seek{};
};

/// Each desync of `source` is written to `last`.
template <class Source, class Report = net::DesyncReport>
Leader leaderOf(Source& source, Desync& last) {
    const auto note = [&last](const Report& report) {
        last = {report.message(), report.difference ? report.difference->entity : EntityId{}};
    };
    Leader leader{source.events().on(gamekit::detail::NoticeKey<Report>::kKey, note),
                  [&source] { return source.tick(); }};
    if constexpr (SessionLike<Source>) {
        leader.figures = [&source] {
            const auto& stats = source.stats();
            SessionFigures figures{stats.roundTrip.count(), stats.inputDelay, stats.rollbacks, stats.replayedTicks,
                                   stats.lateInputs,        stats.desyncs,    stats.bytesSent, stats.bytesReceived};
            for (const auto& peer : source.peers()) {
                std::string name = !peer.peer ? "host" : peer.seats.empty() ? "spectator" : "guest";
                for (const std::uint32_t seat : peer.seats) {
                    name += ", seat " + std::to_string(seat);
                }
                figures.peers.push_back(
                    {name + (peer.isLocal ? " (here)" : ""), peer.roundTrip.count(), peer.joinProgress});
            }
            return figures;
        };
    } else {
        leader.firstTick = [&source] { return source.firstTick(); };
        leader.endTick = [&source] { return source.endTick(); };
        leader.seek = [&source](std::uint64_t to) { source.seek(to); };
    }
    return leader;
}

} // namespace gamekit::imgui::detail
