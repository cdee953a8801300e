#pragma once

#include "../../net/detail/basics.hpp"
#include "../../net/transport.hpp"
#include "../../wire/wire_reader.hpp"
#include "../../wire/wire_writer.hpp"
#include "cipher.hpp"
#include "key_exchange.hpp"
#include "packing.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace gamekit::net::detail {

/// What all of a transport's connections share.
struct Door {
    bool isHost = false;
    Salt salt{};          // a host's
    SecretKey key;        // likewise
    std::string joinCode; // a guest's
    Bytes packed;
    Bytes sealed;
    Bytes opened;
};

/// One connection's handshake, and then its messages: packed if they are a host's Bulk, and sealed. It knows no socket.
/// Each `send(channel, bytes)` must get the bytes to the peer's `receive`, as that channel promises.
class PrivateLine {
public:
    enum class Outcome : std::uint8_t { Nothing, Opened, Message, WrongCode, Broken };

    explicit PrivateLine(Door& door) noexcept : door_{&door} {}

    /// A host begins with this.
    template <class Send>
    void offer(Send send) const {
        door_->sealed.clear();
        WireWriter out{door_->sealed};
        out.raw(exchange_->publicKey());
        out.raw(door_->salt);
        send(Channel::Log, door_->sealed);
    }

    /// Only once it has opened. Nothing if there is too little memory.
    [[nodiscard]] std::optional<ByteView> seal(Channel channel, ByteView message) {
        const std::optional<ByteView> packed =
            channel == Channel::Bulk && door_->isHost ? packer_.pack(message, door_->packed) : message;
        if (!packed) {
            return std::nullopt;
        }
        door_->sealed.clear();
        cipher_->seal(channel, *packed, door_->sealed);
        return door_->sealed;
    }

    /// A pulse that isn't the peer's is as good as lost. Any other has taken the real one's place, which breaks the
    /// line.
    template <class Send>
    Outcome receive(Channel channel, ByteView bytes, ByteView& message, Send send) {
        if (channel != Channel::Pulse && door_->isHost &&
            !std::exchange(answered_[channel == Channel::Log ? 0 : 1], true)) {
            return readAnswer(channel, bytes);
        }
        if (!cipher_) {
            return channel == Channel::Pulse ? Outcome::Nothing : answer(bytes, send);
        }
        if (!cipher_->open(channel, bytes, door_->opened)) {
            return channel == Channel::Pulse ? Outcome::Nothing : Outcome::Broken;
        }
        const std::optional<ByteView> whole =
            channel == Channel::Bulk && !door_->isHost ? unpacker_.unpack(door_->opened) : ByteView{door_->opened};
        message = whole.value_or(ByteView{});
        return whole ? Outcome::Message : Outcome::Broken;
    }

private:
    /// The answer opens both reliable channels, so that no message can overtake it.
    template <class Send>
    Outcome answer(ByteView offered, Send& send) {
        if (offered.size() != KeyExchange::kPublicKeyBytes + sizeof(Salt)) {
            return Outcome::Broken;
        }
        std::copy_n(offered.last(sizeof(Salt)).begin(), sizeof(Salt), door_->salt.begin());
        if (const std::optional<SecretKey> key = keyOfJoinCode(door_->joinCode, door_->salt)) {
            cipher_ = exchange_->agree(offered.first(KeyExchange::kPublicKeyBytes), false, *key);
        }
        if (!cipher_) {
            return Outcome::Broken;
        }
        for (const Channel channel : {Channel::Log, Channel::Bulk}) {
            door_->sealed.assign(exchange_->publicKey().begin(), exchange_->publicKey().end());
            cipher_->seal(channel, {}, door_->sealed);
            send(channel, door_->sealed);
        }
        exchange_.reset();
        return Outcome::Opened;
    }

    Outcome readAnswer(Channel channel, ByteView bytes) {
        WireReader in{bytes};
        const ByteView key = in.raw(KeyExchange::kPublicKeyBytes);
        const bool isFirst = exchange_.has_value();
        if (isFirst) {
            cipher_ = exchange_->agree(key, true, door_->key);
            exchange_.reset();
        }
        if (!cipher_ || !cipher_->open(channel, in.raw(in.left()), door_->opened)) {
            return isFirst ? Outcome::WrongCode : Outcome::Broken;
        }
        return isFirst ? Outcome::Opened : Outcome::Nothing;
    }

    Door* door_;
    std::optional<KeyExchange> exchange_{std::in_place}; // until the keys are agreed
    std::optional<Cipher> cipher_;
    std::array<bool, 2> answered_{};
    Packer packer_;
    Unpacker unpacker_;
};

} // namespace gamekit::net::detail
