#pragma once

#include "../../state/detail/objects/part_views.hpp"
#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "../../state/difference.hpp"
#include "../../values/detail/value_diff.hpp"
#include "edge_view.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// The value of a member that is alive in the snapshot, or of the context for a null id. Null if there is none.
inline const void* capturedValueOf(const CapturedValues& column, EntityId member) noexcept {
    return column.entry.isContext() == !member ? column.find(member.index()) : nullptr;
}

/// Lists how two snapshots with the same keys differ, down to single fields.
class ChangeLister {
public:
    ChangeLister(const SnapshotData& before, const SnapshotData& after, std::size_t most) noexcept
        : before_{&before}, after_{&after}, most_{most}, left_{{"changesBetween"}, before.ids.state().tag},
          right_{{"changesBetween"}, after.ids.state().tag} {}

    [[nodiscard]] bool isFull() const noexcept { return changes_.size() >= most_; }
    [[nodiscard]] std::vector<Difference> take() noexcept { return std::move(changes_); }

    /// A null id stands for the contexts.
    void list(EntityId member) {
        member_ = member;
        key_ = {};
        const bool was = !member || before_->ids.isAlive(member);
        const bool is = !member || after_->ids.isAlive(member);
        if (was != is) {
            report("member", was ? "alive" : kAbsentText, is ? "alive" : kAbsentText);
        } else if (was) {
            if (member) {
                listStanding();
            }
            listValues();
            member ? listParts() : listExternals();
        }
    }

private:
    void report(std::string_view field, std::string left, std::string right) {
        if (!isFull()) {
            changes_.push_back({member_, std::string{key_}, std::string{field}, std::move(left), std::move(right)});
        }
    }

    void listStanding() {
        const auto parentIn = [this](const SnapshotData& side) {
            const std::uint32_t parent = side.hierarchy.parentOf(member_.index());
            return parent != kNoIndex ? side.ids.idAt(parent) : EntityId{};
        };
        if (parentIn(*before_) != parentIn(*after_)) {
            report("parent", toText(parentIn(*before_)), toText(parentIn(*after_)));
        }
        const auto activityIn = [this](const SnapshotData& side) {
            const Word inactive = side.activity.word(member_.index() / kWordSize).inactive;
            return std::string{(inactive & bitOf(member_.index())) != 0 ? "false" : "true"};
        };
        if (activityIn(*before_) != activityIn(*after_)) {
            report("active", activityIn(*before_), activityIn(*after_));
        }
        const std::string_view former = before_->saveIds.nameOfLive(member_);
        if (const std::string_view name = after_->saveIds.nameOfLive(member_); name != former) {
            report("save id", join({"\"", former, "\""}), join({"\"", name, "\""}));
        }
    }

    void listValues() {
        for (std::size_t position = 0; position < before_->columns.size() && !isFull(); ++position) {
            const SchemaEntry& entry = before_->columns[position].entry;
            compare(entry.key->label(), entry.description, capturedValueOf(before_->columns[position], member_),
                    capturedValueOf(*after_->find(*entry.key, position), member_));
        }
        for (const CapturedEdges::OfKey& key : before_->edges) {
            const TypeDescription* const type = typeOfEdges(&key.entry);
            const auto former = EdgeView::of(type, *key.edges, before_->ids, member_);
            const auto later = EdgeView::of(type, *after_->edges.find(*key.entry.key), after_->ids, member_);
            if (const EdgeView none; member_ && (former || later)) {
                compare(key.entry.key->label(), &(former ? former : later)->type, former ? former.get() : &none,
                        later ? later.get() : &none);
            }
        }
    }

    void listParts() {
        const std::vector<PartView> former = PartViews::of(before_->objects, member_.index());
        const std::vector<PartView> later = PartViews::of(after_->objects, member_.index());
        std::map<std::pair<std::string_view, const KeyBase*>, const PartView*> unpaired;
        for (const PartView& part : later) {
            unpaired[{part.path, part.key}] = &part;
        }
        for (const PartView& part : former) {
            const PartView*& other = unpaired[{part.path, part.key}];
            const bool paired = other != nullptr && other->type == part.type;
            compare(part.path, part.type, part.value, paired ? std::exchange(other, nullptr)->value : nullptr);
        }
        for (const PartView& part : later) {
            if (unpaired[{part.path, part.key}] != nullptr) {
                compare(part.path, part.type, nullptr, part.value);
            }
        }
    }

    void listExternals() {
        key_ = {};
        for (const CapturedExternal& former : before_->externals) {
            if (const CapturedExternal* const later = findExternal(after_->externals, former.name);
                later != nullptr && later->bytes != former.bytes) {
                report(join({"external \"", former.name, "\""}), join({toText(former.bytes.size()), " bytes"}),
                       join({toText(later->bytes.size()), " other bytes"}));
            }
        }
    }

    /// Either value may be null, and so may the type.
    void compare(std::string_view key, const TypeDescription* type, const void* a, const void* b) {
        key_ = key;
        if (type != nullptr && (a != nullptr || b != nullptr) && !isFull()) {
            compareFields(*type, a, b);
        } else if ((a != nullptr) != (b != nullptr)) {
            report({}, a != nullptr ? "present" : kAbsentText, b != nullptr ? "present" : kAbsentText);
        }
    }

    void compareFields(const TypeDescription& type, const void* a, const void* b) {
        ValueDiffer differ{{&left_, &right_}, most_ - changes_.size(), SetPairing::ByElement};
        differ.compare(type, a, b);
        for (ValueDifference& found : differ.found) {
            report(found.field, std::move(found.left), std::move(found.right));
        }
    }

    const SnapshotData* before_;
    const SnapshotData* after_;
    std::size_t most_;
    ValueWalk left_;
    ValueWalk right_;
    EntityId member_;
    std::string_view key_;
    std::vector<Difference> changes_;
};

} // namespace gamekit::detail
