#pragma once

#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "capture.hpp"
#include "snapshot_data.hpp"

#include <cstring>
#include <memory>

namespace gamekit::detail {

/// Puts one key's captured values back. `prepare` may fail and changes nothing; the later steps allocate nothing.
class ValueRestorer {
public:
    /// `shapes` gives the World's number for each of the snapshot's shapes.
    void prepare(WorldCore& world, const SnapshotData& snapshot, const CapturedValues& captured,
                 const Vector<std::uint32_t>& shapes) {
        world_ = &world;
        captured_ = &captured;
        const SchemaEntry& entry = captured.entry;
        if (!entry.type->plain) {
            copies_.reset(*entry.type, captured.values.size());
            copies_.append(captured.values.at(0), captured.values.size());
        }
        record_ = entry.isContext() ? nullptr : world.members.stores.find(*entry.key);
        if (record_ != nullptr) {
            prepareStore(snapshot, shapes);
        } else if (captured.count != 0 && (!hasContext() || entry.type->moveAssign == nullptr)) {
            world.contexts.reserveMore(snapshot.columns.size());
            context_ = entry.makeContext(*entry.key, source(0));
        }
    }

    /// Removes what surviving members have gained since the capture.
    void removeExtras(FirstError& errors) {
        if (record_ == nullptr) {
            return;
        }
        Members& members = world_->members;
        if (record_->custom) {
            errors.run([&] {
                eachHolder(members.ids(), *record_, [&](EntityId id) {
                    if (!testBit(captured_->bits, id.index())) {
                        members.removeUnguarded(*record_, id, nullptr, errors);
                    }
                });
            });
            return;
        }
        // Even those that `write` would drop anyway: the next key's observers and destructors may look.
        const Vector<Word>& held = record_->column.bits();
        for (std::size_t word = 0; word < held.size(); ++word) {
            eachBitOf(held[word] & ~wordAt(captured_->bits, word), word, [&](std::uint32_t index) {
                members.removeUnguarded(*record_, members.ids().idAt(index), nullptr, errors);
            });
        }
    }

    /// Writes the values, once the World has the snapshot's ids.
    void write(FirstError& errors) {
        if (record_ == nullptr) {
            errors.run([&] { writeContext(); });
        } else if (copiesPages()) {
            writePages();
        } else {
            captured_->each([&](std::uint32_t index, std::size_t position) {
                errors.run([&] { writeValue(world_->members.ids().idAt(index), source(position)); });
            });
        }
    }

    /// Tells observers of the values that have come back, and objects of a context that has come or gone.
    void announce(FirstError& errors) {
        if (record_ == nullptr) {
            if (contextCameOrWent_) {
                const auto& key = static_cast<const ContextKeyBase&>(*captured_->entry.key);
                world_->members.table.eachObject([&](Entity& entity) { // the guard keeps the roots as they are
                    if (entity.parent() == nullptr) {
                        LocalParts::announceContext(entity, key, errors);
                    }
                });
            }
        } else if (!record_->onAdded.empty()) {
            eachBit(added_, [&](std::uint32_t index) {
                record_->notify(record_->onAdded, world_->members.ids().idAt(index), errors);
            });
        }
    }

    void clear() noexcept {
        copies_.clear();
        context_ = nullptr;
    }

private:
    [[nodiscard]] bool copiesPages() const noexcept { return captured_->wholeWords && record_->paged; }
    [[nodiscard]] bool hasContext() const noexcept { return world_->contexts.find(*captured_->entry.key) != nullptr; }

    /// A value to move from. Moving plain data leaves it as it was, so that needs no copy.
    [[nodiscard]] void* source(std::size_t position) const noexcept {
        return (captured_->entry.type->plain ? captured_->values : copies_).at(position);
    }

    void prepareStore(const SnapshotData& snapshot, const Vector<std::uint32_t>& shapes) {
        Members& members = world_->members;
        added_.assign(captured_->bits.size(), 0);
        if (record_->custom) {
            return;
        }
        const std::size_t held = record_->column.size();
        eachStretch(captured_->bits, [&](std::uint32_t first, std::uint32_t) {
            const std::uint32_t block = first / kBlockSize;
            record_->column.prepare(block, captured_->count > held ? captured_->count - held : 0);
            if (!members.signatures.shape(shapes[snapshot.ids.blocks[block].shape]).has(*record_)) {
                members.signatures.prepareMarks(*record_, block);
            }
        });
    }

    void markAdded(std::size_t word, Word added) noexcept {
        added_[word] |= added;
        // A block has marks for this store unless the store is in its shape, where a mark is harmless but not needed.
        if (Signatures::canMark(*record_, word / kBlockWords)) {
            eachBitOf(added, word, [&](std::uint32_t index) { Signatures::mark(*record_, index); });
        }
    }

    void writePages() noexcept {
        Column& column = record_->column;
        for (std::size_t word = 0; word < captured_->bits.size(); ++word) {
            if (const Word added = captured_->bits[word] & ~wordAt(column.bits(), word); added != 0) {
                markAdded(word, added);
            }
        }
        std::size_t position = 0;
        eachStretch(captured_->bits, [&](std::uint32_t first, std::uint32_t length) {
            std::memcpy(column.at(first), source(position), length * column.type().size);
            position += length;
        });
        column.assignBits(captured_->bits, captured_->count);
    }

    void writeValue(EntityId id, void* value) {
        if (void* const current = record_->find(id)) {
            Components::replace(*record_, id, current, value);
        } else {
            Components::insert(*record_, id, value);
            markAdded(id.index() / kWordSize, bitOf(id.index()));
        }
    }

    void writeContext() {
        const SchemaEntry& entry = captured_->entry;
        contextCameOrWent_ = hasContext() != (captured_->count != 0);
        if (context_ || captured_->count == 0) {
            world_->contexts.exchange(*entry.key, std::move(context_));
        } else if (hasContext()) {
            entry.type->moveAssign(world_->contexts.addressOf(*entry.key), source(0));
        } else { // a hook has removed it since `prepare`
            world_->contexts.exchange(*entry.key, entry.makeContext(*entry.key, source(0)));
        }
    }

    WorldCore* world_ = nullptr;
    const CapturedValues* captured_ = nullptr;
    StoreRecord* record_ = nullptr; // null for a context
    ValueArray copies_;
    Owned<Part> context_;
    Vector<Word> added_;
    bool contextCameOrWent_ = false;
};

} // namespace gamekit::detail
