#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../definitions/detail/origin_table.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../state/detail/parts/graft.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../loaded_members.hpp"
#include "../syntax/document_reader.hpp"
#include "saved_entities.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Turns a parsed save into members that join a World's own.
class PartReader : Pinned {
public:
    PartReader(const char* operation, const SchemaData& schema, OriginTable& origins, DocumentReader& document,
               WorldCore& world)
        : operation_{operation}, schema_{schema}, origins_{origins}, document_{document}, world_{world},
          entities_{operation, schema, origins, document, [this](std::string_view name) { return holderOf(name); }} {}

    /// The save's top level must have been checked.
    bool read(const Json& save) {
        return entities_.readExternal(save) &&
               document_.required(save, "entities", [&](const Json& list) { return readEntities(list); }) &&
               entities_.readRoots(save, added_.roots);
    }

    /// Call after a good `read`, outside the guard.
    LoadedMembers commit() {
        graft_->commit();
        added_.swap(entities_.ids);
        return std::move(added_);
    }

private:
    friend SavedEntities;

    [[nodiscard]] EntityId holderOf(std::string_view saveId) const noexcept {
        return world_.storage.saveIds.find(world_.storage.ids(), saveId);
    }

    bool readEntities(const Json& list) {
        const std::size_t count = list.size();
        if (const std::size_t room = world_.storage.capacity.most() - world_.storage.ids().liveCount(); count > room) {
            return document_.refuse({"the file's ", toText(count), " entities exceed the World's room for ",
                                     toText(room), " more; call resize first"});
        }
        if (!entities_.readOutline(list, count) || !refuseClash(count)) {
            return false;
        }
        graft_.emplace(operation_, world_, schema_, count);
        graft_->objects().isExact = false;
        addMembers();
        return entities_.readContents(list, *this);
    }

    bool refuseClash(std::size_t count) {
        for (std::size_t position = 0; position < count; ++position) {
            if (const std::string* name = entities_.members()[position].saveId; name != nullptr && holderOf(*name)) {
                const DocumentReader::Step entity{document_, position};
                const DocumentReader::Step key{document_, "saveId"};
                return document_.refuse({"the World already has the save id ", inQuotes(*name),
                                         "; dispose that member first, or rename one"});
            }
        }
        return true;
    }

    void addMembers() {
        const SavedKeySets& keySets = entities_.keySets();
        std::vector<SpawnPlan*> plans;
        std::vector<const ComponentKeyBase*> keys;
        for (std::uint32_t number = 0; number < keySets.size(); ++number) {
            keys.clear();
            for (const std::uint32_t key : keySets[number]) {
                keys.push_back(static_cast<const ComponentKeyBase*>(entities_.components()[key].key));
            }
            plans.push_back(&world_.spawner.planFor(operation_, keys));
        }
        entities_.ids.reserve(keySets.ofMembers().size());
        for (const std::uint32_t keySet : keySets.ofMembers()) {
            entities_.ids.push_back(graft_->add(*plans[keySet]).id);
        }
        entities_.members().parentsFirst([&](std::uint32_t position, const SavedMembers::Member& member) {
            graft_->place(position, member.parent, member.active);
            (*graft_)[position].saveId = member.saveId != nullptr ? *member.saveId : std::string_view{};
        });
    }

    void setOrigin(std::size_t position, std::uint32_t number) {
        adopted_.resize(origins_.list().size());
        if (adopted_[number - 1] == 0) {
            adopted_[number - 1] = graft_->adopt(origins_.list()[number - 1]);
        }
        (*graft_)[position].origin = adopted_[number - 1];
    }

    CapturedObjects& objectsFor(std::size_t position) {
        (*graft_)[position].object = static_cast<std::uint32_t>(graft_->objects().objects.size());
        return graft_->objects();
    }

    void* build(std::size_t position, std::size_t key, const void* model) {
        const SchemaEntry& entry = entities_.components()[key];
        built_ = std::exchange(building_, position) == position ? built_ : 0;
        return (*graft_)[position].values[built_++] = graft_->build(*entry.type, [&](void* place) {
            model != nullptr ? entry.type->copyConstruct(place, model) : entry.description->construct(place);
        });
    }

    const char* operation_;
    const SchemaData& schema_;
    OriginTable& origins_;
    DocumentReader& document_;
    WorldCore& world_;
    SavedEntities entities_;
    std::optional<Graft> graft_;
    LoadedMembers added_;
    std::vector<std::uint32_t> adopted_; // the World's numbers for `origins_`
    std::size_t building_ = 0;           // the member whose values are being read,
    std::size_t built_ = 0;              // and how many of them there are so far
};

} // namespace gamekit::detail
