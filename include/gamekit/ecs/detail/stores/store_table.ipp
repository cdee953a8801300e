#pragma once

#include "store_table.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY std::string StoreTable::whyMissing(const KeyBase& key) const {
    bool twin = false;
    for (const Owned<StoreRecord>& record : records_) {
        twin = twin || record->key().label() == key.label();
    }
    return join({"no store is registered for this key; call registerStore first, or registerRelation for a relation, "
                 "or registerEdges for edges",
                 twin ? kTwinKeyHint : ""});
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void StoreTable::add(Owned<StoreRecord> record) {
    std::size_t homes = 64;
    while (homes < 8 * (records_.size() + 1)) {
        homes *= 2;
    }
    // Probes run past the last home instead of wrapping, so there is room for every record there.
    const bool regrown = homes != all_.mask + 1;
    Vector<Slot> grown(regrown ? homes + (homes / 8) + 1 : 0);
    record->ordinal_ = size();
    records_.push_back(std::move(record));
    if (regrown) {
        slots_.swap(grown);
        all_ = gated_ = {slots_.data(), homes - 1};
    }
    for (std::size_t ordinal = regrown ? 0 : size() - 1; ordinal < size(); ++ordinal) {
        std::size_t place = hashOfAddress(&records_[ordinal]->key()) & all_.mask;
        while (slots_[place].key != nullptr) {
            ++place;
        }
        slots_[place] = {&records_[ordinal]->key(), records_[ordinal].get()};
    }
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void StoreTable::failMissing(const Site& site) const {
    fail<MissingRegistration>(site, {whyMissing(*site.key)});
}

} // namespace gamekit::detail
