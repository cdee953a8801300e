#pragma once

#include "../../reflect/detail/value_diff.hpp"
#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "../../state/difference.hpp"
#include "path.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// The value of a member that is alive in the snapshot, or of the context for a null id. Null if there is none.
inline const void* capturedValueOf(const CapturedValues& column, EntityId member) noexcept {
    const std::uint32_t index = member.index();
    const auto* const held = std::partition_point(column.words.begin(), column.words.end(),
                                                  [&](const auto& word) { return word.number < index / kWordSize; });
    const bool found = column.entry.isContext() == !member && held != column.words.end() &&
                       held->number == index / kWordSize && (held->bits & bitOf(index)) != 0;
    return found ? column.values.at(column.positionOf(*held, index)) : nullptr;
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
        }
    }

private:
    void report(std::string_view field, std::string left, std::string right) {
        if (!isFull()) {
            field.remove_prefix(field.starts_with('.') ? 1 : 0);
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
        for (std::size_t position = 0; position < before_->columns.size(); ++position) {
            const SchemaEntry& entry = before_->columns[position].entry;
            const void* const a = capturedValueOf(before_->columns[position], member_);
            const void* const b = capturedValueOf(*after_->find(*entry.key, position), member_);
            key_ = entry.key->label();
            if (entry.description != nullptr && (a != nullptr || b != nullptr)) {
                compare(*entry.description, a, b, {});
            } else if ((a != nullptr) != (b != nullptr)) {
                report({}, a != nullptr ? "present" : kAbsentText, b != nullptr ? "present" : kAbsentText);
            }
        }
    }

    /// Either may be null. It goes no deeper than the first comparison, which has a limit.
    void compare(const TypeDescription& type, const void* a, const void* b, const std::string& field) {
        if (isFull() || (a != nullptr && b != nullptr && ValueOrder{&left_, &right_}.compare(type, a, b) == 0)) {
            return;
        }
        if (a == nullptr || b == nullptr || !compareInside(type, a, b, field)) {
            report(field, a != nullptr ? valueText(type, a, left_) : kAbsentText,
                   b != nullptr ? valueText(type, b, right_) : kAbsentText);
        }
    }

    /// False if the two differ as wholes.
    bool compareInside(const TypeDescription& type, const void* a, const void* b, const std::string& field) {
        if (type.kind == ValueKind::Coded) {
            const Encoded first{type, a};
            const Encoded second{type, b};
            compare(first.type(), first.get(), second.get(), field);
            return true;
        }
        if (type.element != nullptr) {
            const bool paired = isKeyed(type) ? type.uniqueKeys : !isWrapper(type) || type.count(a) == type.count(b);
            if (paired) {
                compareEntries(type, entriesOf(type, a, left_), entriesOf(type, b, right_), field);
            }
            return paired;
        }
        if (type.partCount == 0 || (isWrapper(type) && type.alternative(a) != type.alternative(b))) {
            return false;
        }
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const PartDescription& part = type.parts[index];
            if (!isWrapper(type) || type.alternative(a) == index) {
                const std::string step = type.kind == ValueKind::Record ? join({".", part.name}) : stepTo(type, index);
                compare(*part.type, part.in(a), part.in(b), field + step);
            }
        }
        return true;
    }

    static std::string stepTo(const TypeDescription& type, std::size_t index) {
        return isWrapper(type) ? std::string{} : join({"[", toText(index), "]"});
    }

    GAMEKIT_DETAIL_NOINLINE void compareEntries(const TypeDescription& type, const Vector<Entry>& lefts,
                                                const Vector<Entry>& rights, const std::string& field) {
        if (!isKeyed(type)) {
            for (std::size_t index = 0; index < lefts.size() || index < rights.size(); ++index) {
                compare(*type.element, index < lefts.size() ? lefts[index].value : nullptr,
                        index < rights.size() ? rights[index].value : nullptr, field + stepTo(type, index));
            }
            return;
        }
        std::map<std::string, std::pair<const void*, const void*>> byKey;
        for (const Entry& entry : lefts) {
            byKey[keyText(type, entry)].first = entry.value;
        }
        for (const Entry& entry : rights) {
            byKey[keyText(type, entry)].second = entry.value;
        }
        for (const auto& [key, values] : byKey) {
            compare(*type.element, values.first, values.second, join({field, "[", key, "]"}));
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
