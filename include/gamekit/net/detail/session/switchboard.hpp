#pragma once

// Lets one session after another use the same connections. A guest numbers its sessions on a connection, and each
// message carries that *round* in the top of its first byte, so nothing of one match reaches the next. A connection
// takes part in each of the host's sessions once: a guest that is early for the next is held until that begins.

#include "../../limits.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// Lives in the Transport between sessions.
struct KeptLines {
    struct Line {
        PeerId peer = 0;
        std::uint8_t round = 0;
        bool open = false;    // in the present session
        bool used = false;    // by it
        bool leaving = false; // its peer has said goodbye
        Bytes hello{};        // that the session has yet to get
    };

    std::vector<Line> lines;
    std::uint64_t sessions = 0;
};

/// What a session sees of its Transport. With no kept connections, it passes everything through.
class Switchboard final : public Transport {
public:
    Switchboard(Transport& inner, bool keeps) : inner_{inner}, hosts_{inner.isHost()}, keeps_{keeps} {}

    /// Takes the connections over from the session before.
    void begin() {
        kept_ = inner_.kept_ || !keeps_ ? inner_.kept_ : std::make_shared<KeptLines>();
        inner_.kept_ = keeps_ ? kept_ : nullptr;
        if (!kept_) {
            return;
        }
        session_ = ++kept_->sessions;
        for (Line& line : kept_->lines) {
            close(line);
            line.used = false;
            line.round = static_cast<std::uint8_t>((line.round + (hosts_ ? 0 : 1)) % kRounds);
        }
    }

    void noteEnd() noexcept { ended_ = true; }

    [[nodiscard]] bool isHost() const override { return hosts_; }
    [[nodiscard]] std::size_t backlog(PeerId peer) const override { return inner_.backlog(peer); }
    [[nodiscard]] std::string addressOf(PeerId peer) const override { return inner_.addressOf(peer); }
    void flush() override { inner_.flush(); }

    [[nodiscard]] std::optional<TransportEvent> poll() override {
        if (!kept_) {
            return inner_.poll();
        }
        for (int passed = 0; passed < kMostPassedOver && isCurrent(); ++passed) {
            std::optional<TransportEvent> event = nextHeld();
            if (event) {
                return event;
            }
            event = inner_.poll();
            if (!event || accept(*event)) {
                return event;
            }
        }
        return std::nullopt;
    }

    void send(PeerId peer, Channel channel, ByteView bytes) override {
        if (!kept_) {
            inner_.send(peer, channel, bytes);
        } else if (const Line* line = find(peer); line != nullptr && line->open) {
            sendOn(*line, channel, bytes);
        }
    }

    /// A guest that is turned away in mid-match loses its connection.
    void disconnect(PeerId peer) override {
        Line* const line = kept_ ? find(peer) : nullptr;
        if (line != nullptr && keeps_ && (ended_ || line->leaving || !line->open)) {
            close(*line);
            limitIdleLines();
        } else if (!kept_ || line != nullptr) {
            cut(peer);
        }
    }

private:
    using Line = KeptLines::Line;

    static constexpr int kRounds = 16;
    static constexpr int kMostPassedOver = 1024;
    static_assert(static_cast<int>(Message::Count) <= 256 / kRounds);

    [[nodiscard]] bool isCurrent() const noexcept { return kept_->sessions == session_; }

    [[nodiscard]] Line* find(PeerId peer) const noexcept {
        const auto found =
            std::find_if(kept_->lines.begin(), kept_->lines.end(), [&](const Line& line) { return line.peer == peer; });
        return found != kept_->lines.end() && isCurrent() ? &*found : nullptr;
    }

    void sendOn(const Line& line, Channel channel, ByteView bytes) {
        copyInto(sent_, bytes);
        sent_.front() |= static_cast<std::byte>(line.round << 4);
        inner_.send(line.peer, channel, sent_);
    }

    void signal(const Line& line, Channel channel, Message kind) {
        sendOn(line, channel, std::array{static_cast<std::byte>(kind)});
    }

    void close(Line& line) {
        line.leaving = false;
        if (std::exchange(line.open, false)) {
            line.hello.clear();
            signal(line, Channel::Log, Message::Close);
        }
    }

    void cut(PeerId peer) {
        inner_.disconnect(peer);
        if (kept_) {
            std::erase_if(kept_->lines, [&](const Line& line) { return line.peer == peer; });
        }
    }

    void limitIdleLines() {
        const auto isIdle = [](const Line& line) { return !line.open; };
        if (std::count_if(kept_->lines.begin(), kept_->lines.end(), isIdle) > 2 * std::ptrdiff_t{kMaxStrangers}) {
            cut(std::find_if(kept_->lines.begin(), kept_->lines.end(), isIdle)->peer);
        }
    }

    std::optional<TransportEvent> nextHeld() {
        for (Line& line : kept_->lines) {
            if (!line.used && !ended_ && (!hosts_ || !line.hello.empty())) {
                line.used = line.open = true;
                return TransportEvent{TransportEvent::Kind::Connected, line.peer, Channel::Log, {}};
            }
            if (line.open && !line.hello.empty()) {
                received_ = std::exchange(line.hello, {});
                return TransportEvent{TransportEvent::Kind::Received, line.peer, Channel::Log, received_};
            }
        }
        return std::nullopt;
    }

    /// False for what the session must not see.
    bool accept(TransportEvent& event) {
        if (event.kind == TransportEvent::Kind::Connected) {
            const bool opens = !(ended_ && keeps_);
            kept_->lines.push_back({event.peer, 0, opens, opens});
            limitIdleLines();
            return opens;
        }
        Line* const line = find(event.peer);
        if (event.kind == TransportEvent::Kind::Disconnected) {
            const bool wasOpen = line != nullptr ? line->open : !hosts_;
            std::erase_if(kept_->lines, [&](const Line& each) { return each.peer == event.peer; });
            return wasOpen;
        }
        return line != nullptr && (event.bytes.empty() ? line->open : acceptMessage(*line, event));
    }

    bool acceptMessage(Line& line, TransportEvent& event) {
        copyInto(received_, event.bytes);
        event.bytes = received_;
        const auto round = static_cast<std::uint8_t>(received_.front() >> 4);
        const auto kind = static_cast<Message>(received_.front() &= std::byte{0x0F});
        if (hosts_ && !line.open && kind == Message::Hello && event.channel == Channel::Log) {
            line.round = round;
            line.hello = received_;
            return false;
        }
        if (round != line.round) {
            return false;
        }
        if (kind == Message::Close) {
            event = {TransportEvent::Kind::Disconnected, line.peer, Channel::Log, {}};
            line.hello.clear();
            line.leaving = false;
            return std::exchange(line.open, false);
        }
        if (kind == Message::GuestPulse && !line.hello.empty()) {
            signal(line, Channel::Pulse, Message::Alive);
        }
        line.leaving = line.open && (line.leaving || kind == Message::Goodbye);
        return line.open;
    }

    Transport& inner_;
    bool hosts_;
    bool keeps_;
    bool ended_ = false;
    std::shared_ptr<KeptLines> kept_;
    std::uint64_t session_ = 0;
    Bytes sent_;
    Bytes received_;
};

} // namespace gamekit::net::detail
