#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/storage/storage.hpp"
#include "../../state/detail/definitions/definition_library.hpp"
#include "../../state/detail/schema_data.hpp"
#include "../../state/detail/snapshot/snapshot_builder.hpp"
#include "document_reader.hpp"
#include "file_keys.hpp"
#include "placement.hpp"
#include "saved_members.hpp"
#include "saved_origins.hpp"
#include "value_reader.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// Turns a parsed save into a snapshot for one World, which it only reads. Restoring that snapshot is the load.
class SaveReader : Pinned {
public:
    /// Without a `library`, definition names are kept but not checked, and nothing is dressed.
    SaveReader(const char* operation, const SchemaData& schema, const DefinitionLibrary* library,
               DocumentReader& document, SnapshotData& out)
        : origins_{operation, library}, components_{operation, schema, FileKeys::Kind::Components},
          contexts_{operation, schema, FileKeys::Kind::Contexts}, document_{document}, out_{out},
          values_{document, [this](const Json& reference, EntityId& id) { return resolve(reference, id); }},
          members_{document, values_} {}

    /// The save's top level must have been checked.
    bool read(const Json& save, const Storage& world) {
        out_.columns.resize(components_.size() + contexts_.size());
        if (!document_.required(save, "entities", [&](const Json& list) { return readEntities(list, world); }) ||
            !readContexts(save)) {
            return false;
        }
        builder_.finish(origins_.list(), out_);
        return true;
    }

private:
    using KeySet = std::vector<std::size_t>;

    bool resolve(const Json& reference, EntityId& id) {
        std::uint32_t position = 0;
        const bool found = members_.find(reference, position);
        id = found ? placement_.ids[position] : EntityId{};
        return found;
    }

    bool readEntities(const Json& entities, const Storage& world) {
        if (entities.size() > world.capacity.most()) {
            return document_.refuse({"the file's ", toText(entities.size()),
                                     " entities exceed the World's capacity of ", toText(world.capacity.most()),
                                     "; call resize first"});
        }
        if (!members_.read(entities) ||
            !document_.eachElement(entities, [&](std::size_t, const Json& entity) { return readKeySet(entity); })) {
            return false;
        }
        placeMembers(placement_, builder_.ids(), world.ids().state(), keySetOfMember_, keySets_.size());
        takePlacement();
        takeHierarchy();
        for (std::size_t key = 0; key < components_.size(); ++key) {
            openColumn(out_.columns[key], components_[key]);
        }
        return document_.eachElement(entities, [&](std::size_t position, const Json& entity) {
            return readEntity(entity, placement_.ids[position].index());
        });
    }

    template <class Read>
    bool eachComponent(const Json& entity, Read read) {
        return document_.ifPresent(entity, "components",
                                   [&](const Json& object) { return components_.eachValue(document_, object, read); });
    }

    bool readKeySet(const Json& entity) {
        KeySet& keys = latestKeys_;
        keys.clear();
        const bool good = eachComponent(entity, [&](std::size_t key, const Json&) {
            keys.push_back(key);
            ++out_.columns[key].count;
            return true;
        });
        if (!keySetOfMember_.empty() && keys == *keySets_[keySetOfMember_.back()]) {
            keySetOfMember_.push_back(keySetOfMember_.back());
            return good;
        }
        const auto [entry, added] = keySetNumbers_.try_emplace(keys, static_cast<std::uint32_t>(keySets_.size()));
        if (added) {
            keySets_.push_back(&entry->first);
        }
        keySetOfMember_.push_back(entry->second);
        return good;
    }

    void takePlacement() {
        for (const std::uint32_t keySet : placement_.keySets) {
            const KeySet& keys = *keySets_[keySet];
            out_.ids.addShape(keys.size(), [&](std::size_t position) {
                return static_cast<const ComponentKeyBase*>(components_[keys[position]].key);
            });
        }
    }

    void takeHierarchy() {
        const auto indexAt = [&](std::uint32_t position) {
            return position != kNoIndex ? placement_.ids[position].index() : kNoIndex;
        };
        members_.parentsFirst([&](std::uint32_t position, std::uint32_t /*previous*/) {
            const SavedMembers::Member& member = members_[position];
            builder_.addMember(indexAt(position), indexAt(member.parent), member.active);
            if (member.saveId != nullptr) {
                builder_.setSaveId(placement_.ids[position], *member.saveId);
            }
        });
    }

    bool readEntity(const Json& entity, std::uint32_t index) {
        return document_.ifPresent(entity, "definition", [&](const Json& name) { return readOrigin(name, index); }) &&
               eachComponent(entity, [&](std::size_t key, const Json& value) {
                   return readValue(value, out_.columns[key], index);
               });
    }

    bool readOrigin(const Json& node, std::uint32_t index) {
        std::string name;
        if (!values_.readString(node, name) || !document_.expect(!name.empty(), node, "a name")) {
            return false;
        }
        const std::uint32_t number = origins_.numberOf(name);
        builder_.setOrigin(index, number);
        return number != 0 || document_.refuse({origins_.whyRefused(name)});
    }

    bool readContexts(const Json& save) {
        const auto column = [&](std::size_t key) -> CapturedValues& { return out_.columns[components_.size() + key]; };
        for (std::size_t key = 0; key < contexts_.size(); ++key) {
            openColumn(column(key), contexts_[key]);
        }
        return document_.ifPresent(save, "contexts", [&](const Json& object) {
            return contexts_.eachValue(document_, object, [&](std::size_t key, const Json& value) {
                column(key).count = 1;
                openColumn(column(key), contexts_[key]);
                return readValue(value, column(key), 0);
            });
        });
    }

    /// Makes room for the values that have been counted, which are then counted again as they are read.
    static void openColumn(CapturedValues& column, const SchemaEntry& entry) {
        column.entry = entry;
        column.values.reset(*entry.type, column.count);
        column.clear();
    }

    bool readValue(const Json& node, CapturedValues& column, std::uint32_t index) {
        const TypeDescription& type = *column.entry.description;
        column.noteIndex(index);
        return values_.read(node, type, column.values.emplace(type.construct));
    }

    SavedOrigins origins_;
    FileKeys components_;
    FileKeys contexts_;
    DocumentReader& document_;
    SnapshotData& out_;
    ValueReader values_;
    SavedMembers members_;
    std::map<KeySet, std::uint32_t> keySetNumbers_;
    std::vector<const KeySet*> keySets_;
    KeySet latestKeys_;
    std::vector<std::uint32_t> keySetOfMember_;
    Placement placement_;
    SnapshotBuilder builder_;
};

} // namespace gamekit::detail
