#pragma once

#include "net/game.hpp"

#include <gamekit/net.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fuzz {

using namespace net_test;

inline std::span<const std::byte> bytesOf(const std::uint8_t* data, std::size_t size) {
    return std::as_bytes(std::span{data, size});
}

/// Those to dispose.
using Order = std::vector<EntityId>;

/// The test game's Schema, with a step that is safe in any state.
struct TolerantGame : Game {
    [[nodiscard]] WireFormat wire() const { return WireFormat{schema}.setMaxIndices(8192); }

    [[nodiscard]] auto stepFunction() {
        return [this](const net::Tick<Input, Order>& tick) {
            for (const net::Player<Input, Order>& player : tick.players) {
                for (const Order& order : player.orders) {
                    if (!order.empty() && world.isAlive(order.back())) {
                        world.disposeEntity(order.back());
                    }
                }
                if (world.isAlive(player.input.target)) {
                    world.disposeEntity(player.input.target);
                }
                if (player.pressed(&Input::fire) || player.joined || player.profile.as<Order>()) {
                    world.spawn(with(DRONE, {player.input.move, player.input.target}));
                    tick.cues.add(SHOT, {player.seat, 0});
                }
            }
        };
    }
};

} // namespace fuzz
