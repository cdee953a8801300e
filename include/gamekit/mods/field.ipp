#pragma once

#include "field.hpp"

#include "../core/detail/scratch.hpp"
#include "../core/detail/wording.hpp"
#include "../values/detail/flat_layout.hpp"
#include "define.hpp"

#include <vector>

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::string FieldPlace::find(const Schema& schema, std::string_view label, std::string_view path,
                                                 const TypeDescription& type) {
    key = mods::findKey(schema, label);
    const SchemaEntry* const entry = key != nullptr ? StateAccess::data(schema).find(*key) : nullptr;
    if (entry == nullptr || entry->description == nullptr) {
        return entry != nullptr ? entry->whyUndescribed()
                                : join({"the Schema adds no component named ", inQuotes(label), ", or several"});
    }
    const TypeDescription* found = entry->description;
    bool aligned = found->alignment >= type.alignment;
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find('.'));
        rest.remove_prefix(name.size() + (name.size() + 1 < rest.size() ? 1U : 0U));
        std::vector<std::string_view> names;
        const PartDescription* part = nullptr;
        for (std::size_t index = 0; found->kind == ValueKind::Record && index < found->partCount; ++index) {
            part = names.emplace_back(found->parts[index].name) == name ? &found->parts[index] : part;
        }
        if (part == nullptr) {
            return join({inQuotes(label), " has no field ", inQuotes(path), suggestion(name, names)});
        }
        if (!found->fixedOffsets) {
            aligned = false;
            break;
        }
        Scratch storage; // never read: it gives the member an address
        offset += offsetWithin(storage.reserve(found->size, found->alignment), part->in);
        found = part->type;
    }
    // `long` and `long long` may be one kind of number, and a shared library has descriptions of its own.
    const bool alike = found->kind == type.kind && found->kind <= ValueKind::Id && found->size == type.size &&
                       found->names == type.names && found->unit == type.unit;
    if (!aligned || offset % type.alignment != 0 || (found != &type && !alike)) {
        return join({"the field ", inQuotes(path), " of ", inQuotes(label),
                     " has another type than the handle, or is packed or in a virtual base"});
    }
    return {};
}

GAMEKIT_DETAIL_BODY void* FieldPlace::in(const Storage& storage, EntityId member, KeyAccess wanted) const {
    const char* const operation = "mods::Field::get";
    const StoreRecord* const record = storage.reach(operation, *key, wanted);
    if (record != nullptr && wanted == KeyAccess::Write) {
        requireWritable(operation, *record);
    }
    void* const value = record != nullptr && storage.ids().isAlive(member) ? record->find(member) : nullptr;
    return value != nullptr ? static_cast<std::byte*>(value) + offset : nullptr;
}

GAMEKIT_DETAIL_BODY void FieldPlace::requireWritable(const char* operation, const StoreRecord& record) {
    if (record.versions() != nullptr || record.relation() != nullptr) {
        fail<InvalidOperation>({operation, &record.key()},
                               "a const component or a relation can't be written where it lies; use a Field<const T>");
    }
}

} // namespace gamekit::detail
