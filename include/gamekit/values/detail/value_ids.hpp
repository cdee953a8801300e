#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/entity_id.hpp"
#include "encoded.hpp"
#include "scalars.hpp"
#include "type_description.hpp"
#include "value_order.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace gamekit::detail {

/// Whether a value of the type can hold an EntityId. It walks the type, so keep the answer.
inline bool holdsIds(const TypeDescription& whole) {
    for (const TypeDescription* type : typesWithin(whole)) {
        if (type->kind == ValueKind::Id) {
            return true;
        }
    }
    return false;
}

/// The untyped work of remapIds.
class IdRemapper {
public:
    using Map = EntityId (*)(void* context, EntityId id);

    IdRemapper(Map map, void* context, const ValueWalk& walk) noexcept : map_{map}, context_{context}, walk_{&walk} {}

    [[nodiscard]] bool wasRefused() const noexcept { return refused_; }

    /// The value is not really const: descriptions hand out its parts that way.
    void remap(const TypeDescription& type, const void* value, std::size_t depth) {
        walk_->requireDepth(depth++);
        if (type.kind == ValueKind::Id) {
            const auto id = readAs<EntityId>(value);
            if (const EntityId mapped = keptDistinct(id, id ? map_(context_, id) : id); mapped != id) {
                writeAs(const_cast<void*>(value), mapped);
                ++changes_;
            }
        } else if (type.kind == ValueKind::Coded) {
            remapEncoded(type, const_cast<void*>(value), depth);
        } else if (type.element != nullptr) {
            remapEntries(type, const_cast<void*>(value), depth);
        }
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const PartDescription& part = type.parts[index];
            if (mayHoldIds(*part.type) && (type.kind != ValueKind::Variant || type.alternative(value) == index)) {
                remap(*part.type, part.in(value), depth);
            }
        }
    }

private:
    struct Rekeying {
        IdRemapper* remapper;
        const TypeDescription* type;
        std::size_t depth;
    };

    /// Among unique keys, only the first id that leads nowhere becomes null. The others become dead ids.
    EntityId keptDistinct(EntityId id, EntityId mapped) noexcept {
        if (mapped || firstLost_ == nullptr) {
            return mapped;
        }
        if (!firstLost_->has_value()) {
            *firstLost_ = id;
        }
        return !id || id == **firstLost_ ? EntityId{} : IdBits::dead(id.index(), id.generation() + 1);
    }

    static bool mayHoldIds(const TypeDescription& type) noexcept { return type.kind >= ValueKind::Id; }

    GAMEKIT_DETAIL_NOINLINE void remapEncoded(const TypeDescription& type, void* value, std::size_t depth) {
        const std::size_t before = changes_;
        Encoded encoded{type, value};
        remap(encoded.type(), encoded.get(), depth);
        if (std::string why; changes_ != before && !encoded.decodeInto(value, why)) {
            refused_ = true;
        }
    }

    void remapEntries(const TypeDescription& type, void* container, std::size_t depth) {
        const TypeDescription* const key = type.kind == ValueKind::Set ? type.element : type.key;
        if (key != nullptr && mayHoldIds(*key) && type.count(container) != 0 && holdsIds(*key)) {
            if (type.rekey == nullptr) {
                fail<InvalidOperation>(walk_->site, "ids among the keys of this container can't be rewritten; use a "
                                                    "std::map or a std::set");
            }
            Rekeying rekeying{this, &type, depth};
            type.rekey(container, &remapLooseEntries, &rekeying);
        } else if (mayHoldIds(*type.element) && type.kind != ValueKind::Set) {
            type.forEach(container, [&](Entry entry) { remap(*type.element, entry.value, depth); });
        }
    }

    /// The order is taken beforehand, and owes nothing to buckets.
    static Vector<std::size_t> remapLooseEntries(void* context, const Vector<Entry>& entries) {
        const auto [remapper, type, depth] = *static_cast<Rekeying*>(context);
        Vector<std::size_t> order = orderOfEntries(*type, entries, *remapper->walk_, depth);
        std::optional<EntityId> firstLost;
        std::optional<EntityId>* const outer = remapper->firstLost_;
        for (const std::size_t position : order) {
            remapper->firstLost_ = type->uniqueKeys ? &firstLost : outer;
            if (type->key != nullptr) {
                remapper->remap(*type->key, entries[position].key, depth);
                remapper->firstLost_ = outer;
            }
            remapper->remap(*type->element, entries[position].value, depth);
        }
        remapper->firstLost_ = outer;
        return order;
    }

    Map map_;
    void* context_;
    const ValueWalk* walk_;
    std::optional<EntityId>* firstLost_ = nullptr; // set while unique keys are being mapped
    std::size_t changes_ = 0;
    bool refused_ = false;
};

/// Replaces each id in a value that is not null with `map(id)`: in fields, containers, their keys and codecs. Keys that
/// it maps to null stay distinct. Returns false if a codec refused its new ids, and so kept the old. If it throws, the
/// value is valid but may have lost entries, so work on a copy.
template <class Map>
[[nodiscard]] bool remapIds(const TypeDescription& type, void* value, Map map, const ValueWalk& walk = {}) {
    IdRemapper remapper{[](void* context, EntityId id) -> EntityId { return (*static_cast<Map*>(context))(id); }, &map,
                        walk};
    remapper.remap(type, value, 0);
    return !remapper.wasRefused();
}

} // namespace gamekit::detail
