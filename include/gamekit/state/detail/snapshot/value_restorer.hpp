#pragma once

#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/links/relating.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../entity/detail/local_parts.hpp"
#include "snapshot_data.hpp"
#include "state_writer.hpp"
#include "turnover.hpp"

#include <memory>

namespace gamekit::detail {

/// What one ValueRestorer puts back: all of a key's values, or a page of a const key's.
struct RestoredValues {
    const SchemaEntry* entry;
    const CapturedList* list;
    std::size_t count;             // of the key's values, with those of earlier pages
    std::uint32_t page = kNoBlock; // its number, if it is one
};

/// Puts captured values back. `prepare` may fail and changes nothing; the later steps allocate nothing.
class ValueRestorer {
public:
    /// `shapeMap` is as CapturedIds::prepareRestore gives it.
    void prepare(WorldCore& world, const SnapshotData& snapshot, const RestoredValues& values, const Turnover& turnover,
                 const Vector<std::uint32_t>& shapeMap) {
        world_ = &world;
        entry_ = values.entry;
        captured_ = values.list;
        page_ = values.page;
        const SchemaEntry& entry = *entry_;
        const CapturedList& captured = *captured_;
        if (!entry.type->plain) {
            copies_.reset(*entry.type, captured.values.size());
            copies_.append(captured.count != 0 ? captured.values.at(0) : nullptr, captured.count);
        }
        record_ = entry.isContext() ? nullptr : world.storage.stores.find(*entry.key);
        if (record_ != nullptr) {
            prepareStore(snapshot.ids, turnover.doomed(), shapeMap, values.count);
            if (record_->relation() != nullptr) {
                prepareRelation(*record_->relation(), snapshot.ids, turnover.doomed());
            }
        } else if (captured.count != 0 && (!hasContext() || entry.type->moveAssign == nullptr)) {
            world.contexts.reserveMore(snapshot.columns.size());
            context_ = makeKeyedPart(*entry.maker, *entry.key, source(0));
        }
    }

    /// Removes what surviving members have gained since the capture.
    void removeExtras(FirstError& errors) {
        if (record_ == nullptr || sameHolders_) {
            return;
        }
        // Even those that `write` would drop anyway: the next key's observers and destructors may look.
        Storage& storage = world_->storage;
        const CapturedList::Held* held = captured_->words.begin();
        const auto removeAllBut = [&](std::uint32_t number, Word present) {
            while (held != captured_->words.end() && held->number < number) {
                ++held;
            }
            const Word kept = held != captured_->words.end() && held->number == number ? held->bits : 0;
            eachBitOf(present & ~kept, number, [&](std::uint32_t index) {
                removeValueUnguarded(storage, *record_, storage.ids().idAt(index), nullptr, errors);
            });
        };
        if (record_->isCustom()) {
            errors.run([&] {
                eachHolder(storage, *record_,
                           [&](EntityId id) { removeAllBut(id.index() / kWordSize, bitOf(id.index())); });
            });
        } else if (page_ == kNoBlock) {
            record_->column().eachWord(removeAllBut);
        } else {
            for (std::uint32_t number = page_ * kConstPageWords; number < (page_ + 1) * kConstPageWords; ++number) {
                removeAllBut(number, record_->column().word(number));
            }
        }
    }

    /// Writes the values, once the World has the snapshot's ids.
    void write(FirstError& errors) {
        if (record_ == nullptr) {
            errors.run([&] { writeContext(); });
        } else if (captured_->spread && record_->isPaged()) {
            writeStretches();
        } else {
            captured_->each([&](std::uint32_t index, std::uint32_t position) {
                errors.run([&] { writeValue(world_->storage.ids().idAt(index), source(position)); });
            });
        }
    }

    /// Undoes what hooks and observers have written since `write`.
    void rewrite(FirstError& errors) {
        const SchemaEntry& entry = *entry_;
        if (record_ == nullptr) {
            errors.run([&] { rewriteContext(); });
        } else if (captured_->spread && record_->isPaged() && !entry.hasCaches && record_->relation() == nullptr) {
            overwriteStretches();
        } else {
            captured_->each([&](std::uint32_t index, std::uint32_t position) {
                const EntityId id = world_->storage.ids().idAt(index);
                errors.run([&] {
                    void* const current = record_->find(id);
                    const void* const value = captured_->values.at(position);
                    if (current != nullptr && record_->relation() == nullptr) {
                        record_->touch(index);
                        rewriteState(entry, current, value);
                    } else if (current != nullptr && readAs<EntityId>(current) != readAs<EntityId>(value)) {
                        record_->overwrite(id, current, source(position));
                    }
                });
            });
        }
    }

    /// A file may give a relation no target.
    void dropDeadTargets(FirstError& /*errors*/) {
        if (record_ != nullptr && record_->relation() != nullptr) {
            record_->column().eachIndex(
                [this](std::uint32_t source) { unrelateUnlessAlive(world_->storage, *record_, source); });
        }
    }

    /// Tells observers of the values that have come back, and objects of a context that has come or gone.
    void announce(FirstError& errors) {
        if (record_ == nullptr) {
            if (contextCameOrWent_) {
                const auto& key = static_cast<const ContextKeyBase&>(*entry_->key);
                world_->objects.each([&](Entity& entity) { // the guard keeps the roots as they are
                    if (entity.parent() == nullptr) {
                        LocalParts::announceContext(entity, key, errors);
                    }
                });
            }
        } else if (!record_->onAdded.empty()) {
            for (std::size_t position = 0; position < added_.size(); ++position) {
                eachBitOf(added_[position], captured_->words[position].number, [&](std::uint32_t index) {
                    record_->notify(record_->onAdded, world_->storage.ids().idAt(index), errors);
                });
            }
        }
    }

    void clear() noexcept {
        copies_.clear();
        context_ = nullptr;
    }

private:
    [[nodiscard]] bool hasContext() const noexcept { return world_->contexts.find(*entry_->key) != nullptr; }

    /// A value to move from. Moving plain data leaves it as it was, so that needs no copy.
    [[nodiscard]] void* source(std::size_t position) const noexcept {
        return (entry_->type->plain ? captured_->values : copies_).at(position);
    }

    void prepareStore(const CapturedIds& ids, const ScratchBits& doomed, const Vector<std::uint32_t>& shapeMap,
                      std::size_t count) {
        Storage& storage = world_->storage;
        const Column& column = record_->column();
        const std::size_t present = page_ == kNoBlock ? column.size() : countInPage();
        const std::size_t growth = page_ != kNoBlock ? count : count > present ? count - present : 0;
        added_.clear();
        added_.reserve(captured_->words.size());
        // A survivor loses its relation when a doomed target goes.
        sameHolders_ = !record_->isCustom() && captured_->count == present &&
                       (record_->relation() == nullptr || doomed.isUntouched());
        std::uint32_t preparedBlock = kNoBlock;
        for (const CapturedList::Held& held : captured_->words) {
            if ((held.bits & ~(column.word(held.number) & ~doomed.word(held.number))) == 0) [[likely]] {
                continue;
            }
            sameHolders_ = false;
            const std::uint32_t block = held.number / kBlockWords;
            const IdBlock& captured = ids.block(block);
            record_->prepare(held.number * kWordSize, captured.reach > 1 ? Room::Whole : Room::Head, growth);
            if (std::exchange(preparedBlock, block) != block &&
                !storage.signatures.shapes()[shapeMap.empty() ? captured.shape : shapeMap[captured.shape]].has(
                    *record_)) {
                storage.signatures.prepareMarks(*record_, held.number * kWordSize);
            }
        }
    }

    [[nodiscard]] std::size_t countInPage() const noexcept {
        std::size_t count = 0;
        for (std::uint32_t number = page_ * kConstPageWords; number < (page_ + 1) * kConstPageWords; ++number) {
            count += countOf(record_->column().word(number));
        }
        return count;
    }

    /// Makes room for each source that will join a target's list, or leave one and return.
    GAMEKIT_DETAIL_NOINLINE void prepareRelation(Relation& relation, const CapturedIds& ids,
                                                 const ScratchBits& doomed) {
        std::size_t joining = 0;
        doomed.each([&](std::uint32_t target) {
            relation.eachSource(world_->storage.ids().idAt(target), [&](EntityId) { ++joining; });
        });
        for (const CapturedList::Held& held : captured_->words) {
            const Word staying =
                captured_->spread ? record_->column().word(held.number) & ~doomed.word(held.number) : 0;
            if ((held.bits & ~staying) == 0 && hasSameTargets(held)) [[likely]] {
                continue;
            }
            eachBitOf(held.bits, held.number, [&](std::uint32_t index) {
                const EntityId target = *static_cast<const EntityId*>(source(captured_->positionOf(held, index)));
                if ((staying & bitOf(index)) == 0 || target != relation.targetOf(index)) {
                    relation.prepareTarget(target, ids.indexCount());
                    ++joining;
                }
            });
        }
        relation.prepare(joining);
    }

    /// For spread values whose holders all have one now. The gaps between them count too.
    [[nodiscard]] bool hasSameTargets(const CapturedList::Held& held) const noexcept {
        const std::uint32_t slot = lowestBit(held.bits);
        return std::memcmp(record_->column().at((held.number * kWordSize) + slot), source(held.start + slot),
                           (highestBit(held.bits) + 1 - slot) * sizeof(EntityId)) == 0;
    }

    void noteAdded(std::uint32_t number, Word bits) noexcept {
        while (added_.empty() || captured_->words[added_.size() - 1].number != number) {
            added_.push_back(0);
        }
        added_.back() |= bits;
    }

    void overwriteStretches() noexcept {
        captured_->eachStretch(record_->column(),
                               [&](std::uint32_t index, std::uint32_t position, std::uint32_t length) {
                                   record_->overwriteSlots(index, captured_->values.at(position), length);
                               });
    }

    void writeStretches() noexcept {
        const Column& column = record_->column();
        overwriteStretches();
        for (std::size_t next = 0; !sameHolders_ && next < captured_->words.size(); ++next) {
            const CapturedList::Held& held = captured_->words[next];
            if (const Word missing = held.bits & ~column.word(held.number); missing != 0) {
                record_->addCopied(held.number, missing);
                noteAdded(held.number, missing);
            }
        }
    }

    void writeValue(EntityId id, void* value) {
        if (void* const current = record_->find(id)) {
            record_->overwrite(id, current, value);
        } else {
            record_->add(id, value);
            noteAdded(id.index() / kWordSize, bitOf(id.index()));
        }
    }

    void writeContext() {
        const SchemaEntry& entry = *entry_;
        contextCameOrWent_ = hasContext() != (captured_->count != 0);
        if (context_ || captured_->count == 0) {
            world_->contexts.exchange(*entry.key, std::move(context_));
        } else if (hasContext()) {
            entry.type->moveAssign(world_->contexts.addressOf(*entry.key), source(0));
        } else { // a hook has removed it since `prepare`
            world_->contexts.exchange(*entry.key, makeKeyedPart(*entry.maker, *entry.key, source(0)));
        }
    }

    void rewriteContext() const {
        const SchemaEntry& entry = *entry_;
        if (captured_->count == 0) {
            world_->contexts.exchange(*entry.key, nullptr);
        } else if (void* const current = world_->contexts.addressOf(*entry.key)) {
            rewriteState(entry, current, captured_->values.at(0));
        } else {
            world_->contexts.exchange(*entry.key, makeKeyedPart(*entry.maker, *entry.key,
                                                                ValueCopy{*entry.type, captured_->values.at(0)}.get()));
        }
    }

    WorldCore* world_ = nullptr;
    const SchemaEntry* entry_ = nullptr;
    const CapturedList* captured_ = nullptr;
    std::uint32_t page_ = kNoBlock;
    StoreRecord* record_ = nullptr; // null for a context
    ValueArray copies_;
    Owned<Part> context_;
    Vector<Word> added_;       // for the first of the captured words
    bool sameHolders_ = false; // the same survivors have a value as had one
    bool contextCameOrWent_ = false;
};

} // namespace gamekit::detail
