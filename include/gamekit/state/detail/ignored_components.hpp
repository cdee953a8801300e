#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../ecs/detail/links/relating.hpp"
#include "../../ecs/detail/objects/origin.hpp"
#include "../../ecs/detail/stores/components.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "../../values/detail/scalars.hpp"
#include "follow_path.hpp"
#include "schema_data.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Gives members that return, load or are cloned what their definitions have for the stores that a Schema ignores. As
/// with a dresser, a failure doesn't stop the rest. Callers hold the guard.
class IgnoredComponents {
public:
    IgnoredComponents(const SchemaData& schema, WorldCore& world) noexcept
        : schema_{&schema}, world_{&world}, storage_{&world.storage} {}

    [[nodiscard]] bool areDue(std::uint32_t origin) const noexcept {
        bool any = false;
        eachOf(origin, [&](const DefinedValue&, StoreRecord&) { any = true; });
        return any;
    }

    /// For a member that is in its place. It tells no observer.
    void give(std::uint32_t index, FirstError& errors) const {
        eachOf(storage_->records[index].origin, [&](const DefinedValue& defined, StoreRecord& record) {
            errors.run([&] { add(storage_->ids().idAt(index), defined, record); });
        });
    }

    void announce(std::uint32_t index, FirstError& errors) const {
        eachOf(storage_->records[index].origin, [&](const DefinedValue&, StoreRecord& record) {
            notifyObservers(*storage_, record, record.onAdded, storage_->ids().idAt(index), errors);
        });
    }

private:
    template <class Visitor>
    void eachOf(std::uint32_t number, Visitor visit) const {
        const Origin* const origin = schema_->ignored.empty() ? nullptr : world_->origins.find(number);
        for (std::size_t key = 0; origin != nullptr && origin->values && key < schema_->ignored.size(); ++key) {
            const DefinedValue* const defined = origin->values->find(schema_->ignored[key]);
            if (StoreRecord* const record = defined != nullptr ? storage_->stores.find(*defined->key) : nullptr) {
                visit(*defined, *record);
            }
        }
    }

    void add(EntityId id, const DefinedValue& defined, StoreRecord& record) const {
        Scratch copy;
        defined.type->copyConstruct(copy.reserve(defined.type->size, defined.type->alignment), defined.value.get());
        copy.own(defined.type->destroy);
        writeReferences(defined, copy.get(),
                        [&](const MemberPath& path) { return followPath(*world_, id.index(), path); });
        if (record.relation() == nullptr) {
            storage_->prepareValue(record, id.index());
            record.add(id, copy.get());
        } else if (const auto target = readAs<EntityId>(copy.get())) {
            record.relation()->prepare(1);
            relateUnguarded(*storage_, record, id, target);
        }
    }

    const SchemaData* schema_;
    WorldCore* world_;
    Storage* storage_;
};

} // namespace gamekit::detail
