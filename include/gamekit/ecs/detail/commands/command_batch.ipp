#pragma once

#include "command_batch.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY const char* callOf(Op op) noexcept {
    constexpr const char* kCalls[] = {
        "deferPutComponent", "deferSetComponent",  "deferRemoveComponent", "deferSpawn",
        "deferSpawnNoId",    "deferDisposeEntity", "deferRemoveEntity",    "deferReparent",
        "deferRelate",       "deferSetEdge",       "deferRemoveEdge",      "",
        "deferUnrelate",     "deferUnparent",      "deferSetActive",       "deferSetActive",
        "deferCreateEntity", "deferAdoptEntity",   "deferInstantiate"};
    static_assert(sizeof kCalls / sizeof *kCalls == static_cast<std::size_t>(Op::Finish) + 1);
    return kCalls[static_cast<std::size_t>(op)];
}

GAMEKIT_DETAIL_BODY CommandBatch& CommandBatch::lane(std::size_t number) {
    while (lanes_.size() <= number) {
        lanes_.push_back(makeOwned<CommandBatch>());
    }
    return *lanes_[number];
}

GAMEKIT_DETAIL_BODY void CommandBatch::absorb(CommandBatch& lane) {
    commands.reserveMore(lane.commands.size());
    objects.reserveMore(lane.objects.size());
    for (Command command : lane.commands) {
        command.object += command.object != 0 ? static_cast<std::uint32_t>(objects.size()) : 0;
        commands.push_back(command);
    }
    for (ObjectTarget& target : lane.objects) {
        objects.push_back(std::move(target));
    }
    lane.dropCommands();
}

GAMEKIT_DETAIL_BODY void CommandBatch::dropCommands() noexcept {
    commands.clear();
    objects.clear();
}

GAMEKIT_DETAIL_BODY void CommandBatch::clear() noexcept {
    payloads.clear();
    for (const Owned<CommandBatch>& each : lanes_) {
        each->clear();
    }
    dropCommands();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void CommandBatch::growCommands() {
    commands.reserve(16 + (2 * commands.size()));
}

} // namespace gamekit::detail
