#pragma once

#include "store_record.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void StoreRecord::becomeRelation(const RelationKey& key, const IdPool& ids) {
    relation_ = makeOwned<Relation>(key, column_, ids);
    direct_ = false;
}

GAMEKIT_DETAIL_BODY void StoreRecord::prepare(std::uint32_t index, Room room, std::size_t count) {
    if (versions_) {
        versions_->prepare(index / kConstPageSize);
    }
    if (!custom_) {
        column_.prepare(index, room, count);
    }
    if (relation_) {
        relation_->prepare(count);
    }
}

GAMEKIT_DETAIL_BODY void StoreRecord::addCopied(std::uint32_t word, Word added) noexcept {
    column_.showAll(word, added);
    touch(word * kWordSize);
    if (canMark(word * kWordSize)) {
        eachBitOf(added, word, [this](std::uint32_t index) { mark(index); });
    }
    if (relation_) {
        eachBitOf(added, word, [this](std::uint32_t index) { relation_->onRelated(index); });
    }
}

GAMEKIT_DETAIL_BODY void* StoreRecord::add(EntityId id, void* value) {
    if (edges_ != nullptr) {
        return store_->addUntyped(id, value);
    }
    if (relation_) {
        relation_->prepareTarget(*static_cast<const EntityId*>(value));
    }
    touch(id.index());
    void* const stored = custom_ ? store_->addUntyped(id, value) : column_.moveIn(id.index(), value);
    if (canMark(id.index())) {
        mark(id.index());
    }
    if (relation_) {
        relation_->onRelated(id.index());
    }
    return stored;
}

GAMEKIT_DETAIL_BODY void* StoreRecord::overwrite(EntityId id, void* current, void* value) {
    if (const auto assign = column_.type().moveAssign; assign != nullptr && !relation_) {
        touch(id.index());
        assign(current, value);
        return current;
    }
    remove(id);
    return add(id, value);
}

GAMEKIT_DETAIL_BODY void StoreRecord::remove(EntityId id, const ValueTaker* take) {
    if (custom_ || edges_ != nullptr) {
        store_->removeUntyped(id, take);
        return;
    }
    touch(id.index());
    if (take != nullptr) {
        (*take)(column_.at(id.index()));
    }
    if (relation_) {
        unrelate(id.index());
    } else {
        column_.erase(id.index());
    }
}

GAMEKIT_DETAIL_BODY void StoreRecord::notify(ListenerList& observers, EntityId id, FirstError& errors) const {
    if (!observers.empty()) {
        errors.run([&] {
            if (const StoreEvent event{id, find(id)}; event.value != nullptr) {
                observers.dispatch(&event, errors);
            }
        });
    }
}

GAMEKIT_DETAIL_BODY void StoreRecord::shrinkToFit() {
    column_.shrinkToFit();
    if (relation_) {
        relation_->shrinkToFit();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void StoreRecord::retarget(std::uint32_t first, const std::byte* values,
                                                                       std::size_t count) noexcept {
    auto* const targets = column_.pagedAt<EntityId>(first);
    if (std::memcmp(targets, values, count * sizeof *targets) == 0) {
        return;
    }
    for (std::uint32_t offset = 0; offset < count; ++offset) {
        const EntityId former = targets[offset];
        std::memcpy(static_cast<void*>(targets + offset), values + (offset * sizeof former), sizeof former);
        if (column_.has(first + offset) && targets[offset] != former) {
            relation_->onUnrelated(first + offset, former);
            relation_->onRelated(first + offset);
        }
    }
}

} // namespace gamekit::detail
