#pragma once

#include "../../net/detail/basics.hpp"
#include "../../net/limits.hpp"
#include "../../net/transport.hpp"
#include "peers.hpp"
#include "private_line.hpp"
#include "pulse_pieces.hpp"

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// Goes with the ENetPeer of the same index.
struct EnetLine {
    [[nodiscard]] bool awaitsKeys() const noexcept { return privacy && id == 0; }

    PeerId id = 0;           // while it is open
    std::uint64_t knock = 0; // the order in which handshakes began
    std::size_t backlog = 0;
    enet_uint32 closedAt = 0;
    bool heard = false; // since the last flush
    PulsePieces pieces;
    std::unique_ptr<PrivateLine> privacy; // from the end of ENet's handshake on
};

/// A host's lines. Unfinished handshakes and goodbyes hold some, with no event for a session to act on, so this sees
/// that they keep no guest out.
class EnetLines {
public:
    void resize(std::size_t count) { lines_.resize(count); }
    [[nodiscard]] std::size_t size() const noexcept { return lines_.size(); }
    [[nodiscard]] EnetLine& operator[](std::size_t index) noexcept { return lines_[index]; }
    [[nodiscard]] const EnetLine& operator[](std::size_t index) const noexcept { return lines_[index]; }

    /// Sees each datagram before ENet does.
    void noteDatagram(ENetHost& host, bool listens) noexcept {
        const std::optional<std::size_t> index = addressee(host);
        if (index && *index < lines_.size()) {
            lines_[*index].heard = lines_[*index].heard || isSender(host.peers[*index]);
        } else if (index == std::size_t{ENET_PROTOCOL_MAXIMUM_PEER_ID} && listens) {
            makeRoom(host);
        }
    }

    /// Call it before another key exchange begins.
    void limitKeyExchanges(ENetHost& host) noexcept {
        EnetLine* oldest = nullptr;
        std::size_t count = 0;
        for (EnetLine& line : lines_) {
            if (line.awaitsKeys()) {
                ++count;
                oldest = older(oldest, line);
            }
        }
        if (count >= kMaxStrangers) {
            giveUp(host, *oldest);
        }
    }

private:
    static EnetLine* older(EnetLine* oldest, EnetLine& line) noexcept {
        return oldest == nullptr || line.knock < oldest->knock ? &line : oldest;
    }

    void giveUp(ENetHost& host, EnetLine& line) noexcept {
        enet_peer_reset(&host.peers[&line - lines_.data()]);
        line.privacy.reset();
    }

    /// When a handshake finds no line free, the oldest that no session has goes: the oldest of the sender's own, if it
    /// has many.
    void makeRoom(ENetHost& host) noexcept {
        EnetLine* oldest = nullptr;
        EnetLine* oldestOwn = nullptr;
        std::size_t own = 0;
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            const ENetPeer& peer = host.peers[index];
            EnetLine& line = lines_[index];
            if (peer.state == ENET_PEER_STATE_DISCONNECTED) {
                line.knock = ++knocks_; // ENet takes the first that is free
                return;
            }
            if (peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT || isClosing(peer) || line.awaitsKeys()) {
                oldest = older(oldest, line);
                if (isSender(peer)) {
                    ++own;
                    oldestOwn = older(oldestOwn, line);
                }
            }
        }
        if (EnetLine* const line = own > kMaxStrangers ? oldestOwn : oldest) {
            giveUp(host, *line);
            line->knock = ++knocks_;
        }
    }

    std::vector<EnetLine> lines_;
    std::uint64_t knocks_ = 0;
};

} // namespace gamekit::net::detail
