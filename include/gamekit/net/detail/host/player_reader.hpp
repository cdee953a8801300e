#pragma once

// Takes in what a guest's players do. The seats come from the connection, so it can supply nobody else's.

#include "../../../wire/wire_reader.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../players/input_queue.hpp"
#include "../protocol/messages.hpp"
#include "../rules.hpp"
#include "connection.hpp"
#include "seating.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamekit::net::detail {

/// The first input for a tick stands.
inline void readInputs(WireReader& in, Connection& connection, Seating& seating, Rules& rules) {
    for (std::size_t local = 0; in.left() != 0; ++local) {
        if (local == connection.places.size()) {
            in.refuse("it has no seat, and so no input");
            return;
        }
        InputInbox& inbox = seating[connection.places[local].seat].inputs;
        readInputRun(in, [&](std::uint64_t since, std::uint64_t tick, ByteView bytes, const Claim& claim) {
            if (inbox.isOverfull()) {
                in.refuse("it has too many inputs waiting");
            } else if (inbox.lacks(since) && rules.decode(Payload::Input, bytes) == nullptr) {
                in.refuse("an input is malformed");
            } else if (inbox.lacks(since)) {
                inbox.add(since, tick, bytes, claim);
            }
        });
    }
}

/// A pulse may have an order before its turn, or after it.
inline void readOrders(WireReader& in, Channel channel, Connection& connection, Seating& seating, Rules& rules) {
    while (in.left() != 0 && !connection.dismissal) {
        SentOrder sent = SentOrder::read(in);
        if (sent.local >= connection.places.size()) {
            in.refuse("it has no seat, and so no orders");
            return;
        }
        OrderInbox& inbox = seating[connection.places[sent.local].seat].orders;
        if (sent.number > inbox.end() && channel != Channel::Pulse) {
            in.refuse("an order is out of turn");
        } else if (sent.number == inbox.end() && rules.decode(Payload::Order, sent.order.bytes) == nullptr) {
            in.refuse("an order is malformed");
        } else if (sent.number == inbox.end() && in.ok()) {
            inbox.add(std::move(sent.order));
        }
        if (inbox.isOverfull()) {
            connection.dismiss("it sent more orders than may wait to be played");
        }
    }
}

} // namespace gamekit::net::detail
