#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../reflect/detail/value_diff.hpp"
#include "../../../reflect/detail/value_text.hpp"
#include "../../difference.hpp"
#include "snapshot_data.hpp"

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Compares two snapshots aspect by aspect, and keeps the difference with the lowest index.
class SnapshotDiff {
public:
    SnapshotDiff(const SnapshotData& left, const SnapshotData& right) noexcept : left_{&left}, right_{&right} {}

    std::optional<Difference> run() {
        requireComparable();
        compareIds();
        compareKeys(false);
        compareMembers();
        // A difference anywhere else also disturbs these, so they are reported only on their own.
        for (const auto lastResort :
             {&SnapshotDiff::compareContexts, &SnapshotDiff::compareRootOrder, &SnapshotDiff::compareAllocators}) {
            if (!found_) {
                (this->*lastResort)();
            }
        }
        return std::move(found_);
    }

private:
    static constexpr const char* kAbsent = "(absent)";

    void requireComparable() const {
        left_->requireCaptured("diff");
        right_->requireCaptured("diff");
        bool sameKeys = left_->columns.size() == right_->columns.size();
        for (const CapturedValues& column : left_->columns) {
            sameKeys = sameKeys && right_->find(*column.entry.key) != nullptr;
            static_cast<void>(column.entry.requireDescription("diff"));
        }
        if (!sameKeys) {
            fail<InvalidOperation>({"diff"}, "the snapshots hold different keys; capture both with one Schema");
        }
    }

    void report(std::uint32_t index, std::string_view key, ValueDifference what) {
        if (index < limit_ || !found_) {
            const EntityId id = left_->idAt(index) ? left_->idAt(index) : right_->idAt(index);
            found_ =
                Difference{id, std::string{key}, std::move(what.field), std::move(what.left), std::move(what.right)};
            limit_ = index;
        }
    }

    static std::string idText(EntityId id) { return id ? toText(id) : kAbsent; }

    void compareIds() {
        for (std::uint32_t index = 0; index < limit_ && (index < left_->indexCount() || index < right_->indexCount());
             ++index) {
            if (left_->idAt(index).generation() != right_->idAt(index).generation()) {
                report(index, {}, {"id", idText(left_->idAt(index)), idText(right_->idAt(index))});
            }
        }
    }

    void compareContexts() { compareKeys(true); }

    void compareKeys(bool contexts) {
        for (const CapturedValues& column : left_->columns) {
            if (column.entry.isContext() == contexts) {
                compareValues(column, *right_->find(*column.entry.key));
            }
        }
    }

    /// Steps through a column's values in index order.
    struct Reader {
        const void* at(std::uint32_t index) const noexcept {
            const Word word = wordAt(column->bits, index / kWordSize);
            const auto offset = column->wholeWords
                                    ? index % kWordSize
                                    : static_cast<std::uint32_t>(std::popcount(word & (bitOf(index) - 1)));
            return (word & bitOf(index)) != 0 ? column->values.at(wordStart + offset) : nullptr;
        }
        void leaveWord(std::size_t number) noexcept {
            const Word word = wordAt(column->bits, number);
            wordStart += column->wholeWords && word != 0 ? kWordSize : static_cast<std::size_t>(std::popcount(word));
        }

        const CapturedValues* column;
        std::size_t wordStart = 0;
    };

    void compareValues(const CapturedValues& left, const CapturedValues& right) {
        Reader a{&left};
        Reader b{&right};
        for (std::size_t word = 0; word * kWordSize < limit_ && (word < left.bits.size() || word < right.bits.size());
             ++word) {
            eachBitOf(wordAt(left.bits, word) | wordAt(right.bits, word), word, [&](std::uint32_t index) {
                compareValue(left.entry, left.entry.isContext() ? kNoIndex : index, a.at(index), b.at(index));
            });
            a.leaveWord(word);
            b.leaveWord(word);
        }
    }

    void compareValue(const SchemaEntry& entry, std::uint32_t index, const void* a, const void* b) {
        const TypeDescription& type = *entry.description;
        const ValueWalk left{{"diff", entry.key, left_->idAt(index)}, left_->ids.tag};
        const ValueWalk right{{"diff", entry.key, right_->idAt(index)}, right_->ids.tag};
        if (a == nullptr || b == nullptr) {
            report(index, entry.key->label(),
                   {"", a != nullptr ? valueText(type, a, left) : kAbsent,
                    b != nullptr ? valueText(type, b, right) : kAbsent});
        } else if (!entry.type->plain || (entry.holdsIds && left.tag != right.tag) ||
                   std::memcmp(a, b, entry.type->size) != 0) {
            if (std::optional<ValueDifference> difference = diffValues(type, a, b, left, right)) {
                report(index, entry.key->label(), std::move(*difference));
            }
        }
    }

    /// Visits the indices below the first difference, where both snapshots have the same members.
    template <class Visitor>
    void eachSharedMember(Visitor visit) {
        for (std::uint32_t index = 0; index < limit_ && index < left_->indexCount(); ++index) {
            if (left_->idAt(index)) {
                visit(index);
            }
        }
    }

    void compareText(std::uint32_t index, const char* field, std::string_view a, std::string_view b) {
        if (a != b) {
            report(index, {}, {field, std::string{a.empty() ? kAbsent : a}, std::string{b.empty() ? kAbsent : b}});
        }
    }

    static Vector<Link> linksByChild(const SnapshotData& snapshot) {
        Vector<Link> links;
        links.assign(snapshot.indexCount(), {kNoIndex, kNoIndex, kNoIndex});
        for (const Link& link : snapshot.links) {
            links[link.child] = link;
        }
        return links;
    }

    void compareMembers() {
        if (left_->links != right_->links) {
            const Vector<Link> a = linksByChild(*left_);
            const Vector<Link> b = linksByChild(*right_);
            eachSharedMember([&](std::uint32_t index) {
                compareText(index, "parent", idText(left_->idAt(a[index].parent)),
                            idText(right_->idAt(b[index].parent)));
                compareText(index, "previous sibling", idText(left_->idAt(a[index].previous)),
                            idText(right_->idAt(b[index].previous)));
            });
        }
        eachSharedMember([&](std::uint32_t index) {
            const auto activity = [&](const SnapshotData& side) {
                return testBit(side.inactive, index) ? "false" : "true";
            };
            const auto definition = [&](const SnapshotData& side) {
                return side.originAt(index) != nullptr ? side.originAt(index)->name : std::string_view{};
            };
            compareText(index, "active", activity(*left_), activity(*right_));
            compareText(index, "definition", definition(*left_), definition(*right_));
            compareText(index, "save id", left_->saveIds.nameOfLive(left_->idAt(index)),
                        right_->saveIds.nameOfLive(right_->idAt(index)));
        });
    }

    void compareRootOrder() {
        Vector<Word> nested(left_->indexCount() / kWordSize);
        for (const Link& link : left_->links) {
            nested[link.child / kWordSize] |= bitOf(link.child);
        }
        eachSharedMember([&](std::uint32_t index) {
            const std::uint64_t a = left_->records[index].order;
            const std::uint64_t b = right_->records[index].order;
            if (a != b && !testBit(nested, index)) {
                report(index, {}, {"adoption order", toText(a), toText(b)});
            }
        });
    }

    static std::uint32_t nextGeneration(const IdState& ids, std::uint32_t index) noexcept {
        const std::size_t block = index / kBlockSize;
        if (block < ids.blocks.size()) {
            return ids.stamps[index] >> kTagBits;
        }
        return block < ids.firstGenerations.size() ? ids.firstGenerations[block] : 1;
    }

    static Vector<const ComponentKeyBase*> keysOfBlock(const SnapshotData& snapshot, std::size_t block) {
        Vector<const ComponentKeyBase*> keys;
        std::uint32_t shape = 0;
        for (const ComponentKeyBase* key : snapshot.shapeKeys) {
            if (key == nullptr) {
                ++shape;
            } else if (block < snapshot.ids.blocks.size() && shape == snapshot.ids.blocks[block].shape) {
                keys.push_back(key);
                for (std::size_t at = keys.size() - 1; at > 0 && keys[at]->label() < keys[at - 1]->label(); --at) {
                    std::swap(keys[at], keys[at - 1]);
                }
            }
        }
        return keys;
    }

    static std::string shapeText(const SnapshotData& snapshot, std::size_t block) {
        std::string text = "{";
        for (const ComponentKeyBase* key : keysOfBlock(snapshot, block)) {
            text += join({text.size() > 1 ? ", " : "", key->label()});
        }
        return block < snapshot.ids.blocks.size() ? text + "}" : kAbsent;
    }

    void compareAllocators() {
        const IdState& a = left_->ids;
        const IdState& b = right_->ids;
        for (std::uint32_t index = 0; !found_ && (index / kBlockSize < a.firstGenerations.size() ||
                                                  index / kBlockSize < b.firstGenerations.size());
             ++index) {
            if (nextGeneration(a, index) != nextGeneration(b, index)) {
                report(kNoIndex, {},
                       {join({"next generation of index ", toText(index)}), toText(nextGeneration(a, index)),
                        toText(nextGeneration(b, index))});
            } else if (index % kBlockSize == 0) {
                compareText(kNoIndex, join({"spawn keys of the block at index ", toText(index)}).c_str(),
                            shapeText(*left_, index / kBlockSize), shapeText(*right_, index / kBlockSize));
            }
        }
        if (!found_) {
            compareText(kNoIndex, "next adoption order", toText(left_->nextOrder), toText(right_->nextOrder));
        }
    }

    const SnapshotData* left_;
    const SnapshotData* right_;
    std::optional<Difference> found_;
    std::uint32_t limit_ = kNoIndex; // the index of what has been found
};

} // namespace gamekit::detail
