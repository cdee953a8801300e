#pragma once

#include "edges.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY bool EdgeStore::has(EntityId id) const {
    return storage_->ids().isAlive(id) && record_->column().has(id.index());
}

GAMEKIT_DETAIL_BODY std::vector<EntityId> EdgeStore::snapshotIds() const {
    std::vector<EntityId> ids;
    record_->column().eachIndex([&](std::uint32_t index) { ids.push_back(storage_->ids().idAt(index)); });
    return ids;
}

GAMEKIT_DETAIL_BODY std::size_t EdgeStore::size() const {
    return record_->column().size();
}

GAMEKIT_DETAIL_BODY void EdgeStore::prepare(EntityId from, EntityId to, std::size_t count) {
    storage_->prepareValue(*record_, from.index());
    edges.prepare(from.index(), to.index(), count);
}

GAMEKIT_DETAIL_BODY void EdgeStore::set(EntityId from, EntityId to, void* value) noexcept {
    const auto lock = storage_->lockForCallbacks();
    if (edges.set(from.index(), to.index(), value) && !record_->column().has(from.index())) {
        record_->addCopied(from.index() / kWordSize, bitOf(from.index()));
    }
}

GAMEKIT_DETAIL_BODY void EdgeStore::remove(EntityId from, EntityId to) noexcept {
    if (const EdgeEntry* const edge = edges.lists().find(EdgeSide::From, from.index(), to.index())) {
        removeEdge(from.index(), *edge);
    }
}

GAMEKIT_DETAIL_BODY void EdgeStore::removeAll(EdgeSide side, std::uint32_t member) noexcept {
    for (EdgeLists::Stretch some; (some = edges.lists().from(side, member)).begin != some.end;) {
        const EdgeEntry last = some.end[-1];
        side == EdgeSide::From ? removeEdge(member, last) : removeEdge(last.other, {member, last.cell});
    }
}

GAMEKIT_DETAIL_BODY void EdgeStore::showSources() noexcept {
    const Column& column = record_->column();
    column.eachWord([&](std::uint32_t word, Word shown) {
        eachBitOf(shown & ~edges.lists().sourcesIn(word), word,
                  [this](std::uint32_t index) { record_->removePlain(index); });
    });
    for (std::uint32_t word = 0; word < edges.lists().wordCount(); ++word) {
        if (const Word missing = edges.lists().sourcesIn(word) & ~column.word(word); missing != 0) {
            record_->addCopied(word, missing);
        }
    }
}

GAMEKIT_DETAIL_BODY void EdgeStore::prepareList(EntityId from, void* list, std::size_t& count) {
    for (std::size_t position = 0; position < edges.type().count(list); ++position) {
        EntityId to;
        edges.type().at(list, position, to);
        if (isOrWillBeMember(to)) {
            edges.prepare(from.index(), to.index(), ++count);
        }
    }
}

GAMEKIT_DETAIL_BODY void* EdgeStore::addUntyped(EntityId id, void* value) {
    if (std::size_t count = 0; !storage_->guard.isFlushing()) { // or the preflight has
        prepareList(id, value, count);
    }
    for (std::size_t position = 0; position < edges.type().count(value); ++position) {
        EntityId to;
        if (void* const edge = edges.type().at(value, position, to); isOrWillBeMember(to)) {
            set(id, to, edge);
        }
    }
    return nullptr;
}

GAMEKIT_DETAIL_BODY bool EdgeStore::isOrWillBeMember(EntityId id) const noexcept {
    return id && id.index() < storage_->ids().indexCount() && storage_->ids().upcomingIdAt(id.index()) == id;
}

GAMEKIT_DETAIL_BODY void EdgeStore::removeEdge(std::uint32_t from, EdgeEntry edge) noexcept {
    const auto lock = storage_->lockForCallbacks();
    edges.remove(from, edge, [&] {
        if ((edges.lists().sourcesIn(from / kWordSize) & bitOf(from)) == 0) {
            record_->removePlain(from);
        }
    });
}

GAMEKIT_DETAIL_BODY void setEdge(Storage& storage, const EdgeKeyBase& key, EntityId from, EntityId to, void* value) {
    const Site site{"World::setEdge", &key, from};
    storage.guard.requireFree(site, "edges can't change", "use deferSetEdge, or write through getEdge");
    storage.requireAlive(site);
    EdgeStore& store = *storage.stores.require(site.operation, key, from).edges();
    if (!storage.ids().isAlive(to)) {
        fail<StaleHandle>(site,
                          {"the other end, ", toText(to), ", is not a live member of this World; check isAlive first"});
    }
    store.prepare(from, to, 1);
    store.set(from, to, value);
}

GAMEKIT_DETAIL_BODY void removeEdge(Storage& storage, const EdgeKeyBase& key, EntityId from, EntityId to) {
    if (!storage.ids().isAlive(from) || !storage.ids().isAlive(to) || storage.isLeaving(from) ||
        storage.isLeaving(to)) {
        return;
    }
    storage.guard.requireFree({"World::removeEdge", &key, from}, "edges can't change", "use deferRemoveEdge");
    if (const StoreRecord* const record = storage.stores.find(key)) {
        record->edges()->remove(from, to);
    }
}

} // namespace gamekit::detail
