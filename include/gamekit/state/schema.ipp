#pragma once

#include "schema.hpp"

#include "detail/audit.hpp"
#include "detail/parts/clone.hpp"
#include "detail/snapshot/capture.hpp"
#include "detail/snapshot/checksum.hpp"
#include "detail/snapshot/restore.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY std::vector<std::string> Schema::audit(const World& world) const {
    return detail::audit(data_, detail::WorldAccess::core(world));
}

GAMEKIT_DETAIL_BODY void Schema::registerStores(World& world) const {
    for (const Store& store : stores_) {
        store.registerIn(world, *store.key);
    }
}

GAMEKIT_DETAIL_BODY void Schema::capture(const World& world, Snapshot& snapshot) const {
    detail::capture(data_, world, detail::dataToFill(snapshot));
}

GAMEKIT_DETAIL_BODY void Schema::restore(World& world, const Snapshot& snapshot) const {
    detail::WorldCore& core = detail::WorldAccess::core(world);
    core.storage.guard.requireSerial({"Schema::restore"});
    const auto replaying = core.replay();
    if (const std::string problem = detail::restore("Schema::restore", data_, world, detail::dataOf(snapshot));
        !problem.empty()) {
        detail::fail<LoadError>({"Schema::restore"}, {problem});
    }
}

GAMEKIT_DETAIL_BODY EntityId Schema::clone(World& world, MemberRef member) const {
    return clone(world, member, world);
}

GAMEKIT_DETAIL_BODY EntityId Schema::clone(const World& from, MemberRef member, World& to) const {
    return detail::clone(data_, detail::WorldAccess::core(from), member, detail::WorldAccess::core(to));
}

GAMEKIT_DETAIL_BODY std::uint64_t Schema::checksum(const World& world) const {
    return detail::checksum(data_, world);
}

GAMEKIT_DETAIL_BODY std::uint64_t Schema::checksum(const Snapshot& snapshot) const {
    return detail::checksum(data_, detail::dataOf(snapshot));
}

} // namespace gamekit
