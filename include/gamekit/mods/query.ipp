#pragma once

#include "query.hpp"

namespace gamekit::mods {

GAMEKIT_DETAIL_BODY Query::Query(World& world, const Keys& with, const Keys& without)
    : core_{&detail::WorldAccess::core(world)} {
    const detail::Site site{"mods::Query"};
    for (const Keys* keys : {&with, &without}) {
        if (keys->size() > with_.size()) {
            detail::fail<CapacityExceeded>(site, "a list has at most 8 keys; test the others with World::has");
        }
        for (const ComponentKeyBase* key : *keys) {
            if (key == nullptr) {
                detail::fail<InvalidOperation>(site, "a key is null; findKey gives that for an unknown label");
            }
        }
    }
    for (std::size_t index = 0; index < with.size(); ++index) {
        with_[index] = with[index];
        filter_.want(site.operation, *with[index], true);
    }
    for (const ComponentKeyBase* key : without) {
        filter_.exclude(*key);
    }
}

GAMEKIT_DETAIL_BODY std::size_t Query::count() const {
    return detail::QueryRun<void>{"mods::Query::count", *core_, {}, filter_}.selection().count();
}

GAMEKIT_DETAIL_BODY bool Query::fillValues(Places places, std::size_t width, std::size_t size) const noexcept {
    bool fill = true;
    for (std::size_t index = 0; fill && index < places.size(); ++index) {
        const detail::FieldPlace& place = *places.begin()[index];
        const detail::StoreRecord* const record = core_->storage.stores.find(*place.key);
        fill = record != nullptr && record->column().type().size == size &&
               place.key == places.begin()[index / width * width]->key &&
               place.offset == index % width * (size / width);
    }
    return fill;
}

GAMEKIT_DETAIL_BODY bool Query::review(const char* operation, Places places) const {
    bool paged = true;
    for (const detail::FieldPlace* place : places) {
        bool listed = false;
        for (const ComponentKeyBase* key : with_) {
            listed = listed || key == place->key;
        }
        if (!listed) {
            detail::fail<InvalidOperation>({operation, place->key}, "a field's key is not among the query's; list it");
        }
        core_->storage.guard.requireDeclared(operation, *place->key, place->access);
        const detail::StoreRecord& record = core_->storage.stores.require(operation, *place->key);
        if (place->access == detail::KeyAccess::Write) {
            detail::FieldPlace::requireWritable(operation, record);
        }
        paged = paged && record.isPaged();
    }
    return paged;
}

} // namespace gamekit::mods
