#pragma once

#include "../../../core/detail/lifetime.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../ecs/detail/objects/origins.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "snapshot_data.hpp"

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Makes the members of a snapshot that no World has captured, such as a save's. It builds them as plain data of its
/// own, and captures that. The caller adds the shapes and the values to the snapshot itself.
class SnapshotBuilder : Pinned {
public:
    /// The caller issues the ids, before it adds their members.
    [[nodiscard]] IdPool& ids() noexcept { return storage_.ids(); }

    /// Adds a live index as the last root, or as the last child of a member that has been added.
    void addMember(std::uint32_t index, std::uint32_t parent, bool switchedOn) {
        storage_.prepareMember(index);
        storage_.records.enrol(index, 0);
        if (parent != kNoIndex) {
            storage_.records.withdraw();
            storage_.prepareLinks(index);
            storage_.prepareLinks(parent);
            storage_.link(index, parent);
        }
        if (!switchedOn || (parent != kNoIndex && !storage_.activity.isActive(parent))) {
            storage_.activity.set(index, false, false);
            storage_.activity.setSwitchedOff(index, !switchedOn && parent != kNoIndex);
        }
    }

    /// Adds live indices of one word as roots with these places, in place of `addMember`. The caller then sets the
    /// next.
    void addRoots(std::uint32_t word, Word roots, const std::uint64_t* places, Word inactive) {
        if (roots == 0) {
            return;
        }
        storage_.prepareMember(word * kWordSize);
        MemberRecord* const records = &storage_.records.pages().edit(word * kWordSize);
        eachBitOf(roots, 0, [&](std::uint32_t slot) { records[slot].place = *places++; });
        eachBitOf(roots & inactive, word, [&](std::uint32_t index) { storage_.activity.set(index, false, false); });
    }

    void setNextRootPlace(std::uint64_t place) noexcept { storage_.records.rewind({place}, false); }

    /// The number is one more than the position in the list that `finish` is given.
    void setOrigin(std::uint32_t index, std::uint32_t number) noexcept {
        storage_.records.pages().edit(index).origin = number;
    }

    /// No other member may have the name.
    void setSaveId(EntityId id, std::string_view name) { storage_.saveIds.assign(storage_.ids(), id, name); }

    void finish(Origins::List origins, SnapshotData& out) {
        out.ids.capture(storage_.ids(), Source::Foreign);
        out.records.capture(storage_, std::move(origins));
        out.hierarchy.capture(storage_, Source::Foreign);
        out.activity.capture(storage_.activity);
        out.saveIds = storage_.saveIds;
        out.source = Lifetime{}.watch(); // no World's, so none of a World's present members survives its restore
    }

private:
    Storage storage_{~std::size_t{0}};
};

} // namespace gamekit::detail
